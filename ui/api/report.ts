// The report: what `run` returns and `warpline run --json` prints.

/** A size or a position: x, y, z. */
export type Dim = [number, number, number];

/** A fault in the input, or a warning about it. */
export interface Diagnostic {
  file?: string;
  line?: number;
  column?: number;
  /** One sentence, with no capital or full stop. */
  cause: string;
  /** What to do, likewise. */
  advice?: string;
  /** The line that `file` and `line` were compiled from. */
  source?: { file: string; line: number };
  kind?: "race" | "unwritten-read";
}

/** The figures that both a kernel and a whole run have. */
export interface Totals {
  cycles: number;
  warpInstructions: number;
  threadInstructions: number;
  /** Instructions a cycle, over the whole GPU. */
  warpIPC: number;
  threadIPC: number;
  /** Warp-cycles by state, under Nsight Compute's names, `selected` included. */
  stalls: Record<string, number>;
  globalLoadSectors: number;
  globalStoreSectors: number;
  sharedLoadWavefronts: number;
  sharedStoreWavefronts: number;
  /** The wavefronts beyond those of the same accesses with no bank conflict. */
  sharedLoadConflicts: number;
  sharedStoreConflicts: number;
  traffic: Traffic;
}

/** What moved through the memory system. Caches and DRAM are counted in sectors of 32 bytes. */
export interface Traffic {
  globalLoadRequests: number;
  globalStoreRequests: number;
  globalAtomicRequests: number;
  globalAtomicSectors: number;
  localLoadSectors: number;
  localStoreSectors: number;
  sharedAtomicWavefronts: number;
  l1Hits: number;
  l1Misses: number;
  l2ReadHits: number;
  l2ReadMisses: number;
  l2Writes: number;
  dramReads: number;
  dramWrites: number;
}

export interface Occupancy {
  /** The blocks and warps that fit on one SM. */
  blocks: number;
  warps: number;
  limitedBy: "warps" | "registers" | "shared memory" | "blocks";
  /** The blocks that each limit alone would allow. */
  byWarps: number;
  byRegisters: number;
  byShared: number;
  byBlocks: number;
  /** Shares of an SM's warp slots, from 0 to 1: what fits, and the mean while an SM had work. */
  theoretical: number;
  achieved: number;
}

/** One cause of a kernel's time. */
export interface Finding {
  /** Such as "bank_conflicts". Later versions may add kinds. */
  kind: string;
  /** The part of the kernel's cycles that it is estimated to take, from 0 to 1. */
  share: number;
  /** True of a limit of the GPU that the kernel has reached, which is no fault of its own. */
  bound: boolean;
  /** A few words; what happens; and what to try. */
  title: string;
  text: string;
  advice: string;
  /** The instruction that has most to do with it. */
  at?: {
    label: string;
    instruction: number;
    text: string;
    pc: number;
    line?: number;
    source?: { file: string; line: number };
  };
}

/** One launch. */
export interface KernelInfo {
  /** Its place in the program, from 1. */
  number: number;
  /** As the program spells it, and demangled. */
  name: string;
  displayName: string;
  grid: Dim;
  block: Dim;
  /** Per thread, and per block. */
  registers: number;
  sharedBytes: number;
}

export interface KernelReport extends KernelInfo, Totals {
  /** The cycle of the whole run in which it began. */
  start: number;
  blocksPerSM: number;
  /** The SMs that it used are those below this number. */
  sms: number;
  occupancy: Occupancy;
  /** Why it took as long as it did, the one to read first at the front. None until it has ended. */
  findings: Finding[];
}

export interface Report extends Totals {
  version: 1;
  /** The release that made the report. */
  warpline: string;
  gpu: string;
  isa: "sass" | "ptx" | "hsail";
  /** False for a run with no timing model, which has no cycles, stalls or traffic. */
  timed: boolean;
  /** False if the run is paused or has failed. */
  done: boolean;
  /** Whether shared memory was checked, and the number of warnings of each kind. */
  sharedChecked: boolean;
  races: number;
  unwrittenReads: number;
  stdout: string;
  warnings: string[];
  /** The same warnings, in parts. */
  warningDetails: Diagnostic[];
  kernels: KernelReport[];
  /** The fault that ended the run. */
  error?: Diagnostic;
}
