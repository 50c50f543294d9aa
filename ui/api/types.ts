import type { Diagnostic, KernelInfo, Report } from "./report.ts";

/** A file's contents. A large Blob is read piece by piece, as the run needs it. */
export type FileData = string | Blob | ArrayBuffer | ArrayBufferView;

/** Files by path. */
export type Files = Record<string, FileData>;

export interface SimulatorOptions {
  /** The WebAssembly, or where to get it. By default it lies beside the script. The first simulator decides. */
  wasm?: string | URL | ArrayBuffer | ArrayBufferView;
}

export interface Progress {
  phase: "reading" | "simulating" | "replaying" | "sweeping";
  /** Bytes when reading, blocks when simulating, cycles when replaying, values when sweeping. */
  done: number;
  /** 0 if it is not known. */
  total: number;
  /** When simulating: the cycles and warp instructions so far. */
  cycle: number;
  instructions: number;
}

export interface CallOptions {
  /** Aborting rejects the call at once. A run that was aborted can go on. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface GPUOptions {
  /** A preset, or the path of a GPU file among the files. By default, the preset that fits the program. */
  gpu?: string;
  /** The text of a GPU file, in place of `gpu`. */
  gpuFile?: string;
  /** Figures to change: a GPU file's keys, or `launch.block`, `launch.args.n` and the like. */
  set?: Record<string, string | number | boolean>;
}

export interface LoadOptions extends GPUOptions, CallOptions {
  /** The file to run, where the files leave a doubt. */
  main?: string;
  /** Run only this kernel, counted from 1. */
  kernel?: number;
  /** Compute values only, with no timing model. */
  functional?: boolean;
  /** The warp instructions after which a program is taken never to end: 10 million by default. */
  maxInstructions?: number;
  /** Whether to look for races and unwritten reads in shared memory. By default, in small launches only. */
  checkShared?: boolean;
}

export interface RunOptions extends CallOptions {
  /** Return early, with `done` false, where the program asks for a pause. Another `run` goes on. */
  stopAtBreak?: boolean;
}

export interface TextFile {
  name: string;
  text: string;
}

/** A kernel's parameter, or a field of a struct passed by value. */
export interface Parameter {
  name: string;
  /** A launch file's type: of the value or, for a pointer, of what it points at. */
  type?: string;
  pointer?: boolean;
  readOnly?: boolean;
  fields?: Parameter[];
}

/** A kernel of a program. */
export interface Entry {
  /** What a launch file calls it. */
  name: string;
  displayName: string;
  line: number;
  parameters: Parameter[];
}

/** A program that has been read. */
export interface Program extends TextFile {
  /** For `brig`, `text` is the disassembly. */
  language: "cuda" | "ptx" | "hsail" | "brig";
  /** What CUDA was compiled to, and the compiler's remarks. */
  ptx?: string;
  notices?: Diagnostic[];
  entries: Entry[];
}

export interface Description extends Program {
  /** Each with the text of a launch file that was inferred for it. */
  entries: (Entry & { launch: string })[];
}

/** What a load found. */
export interface Loaded {
  isa: Report["isa"];
  gpu: GPUInfo;
  /** The kernels that will run. */
  kernels: KernelInfo[];
  buffers: { name: string; type: string; bytes: number }[];
  /** A trace has neither a program nor a launch file. */
  program?: Program;
  launch?: TextFile & { inferred: boolean };
  /** The source files that the program's lines refer to, where they were given. */
  sources: TextFile[];
}

export interface Position {
  cycle: number;
  done: boolean;
}

export interface GPUInfo {
  name: string;
  title: string;
  /** Whether its results were held against real hardware. */
  validated: boolean;
  sms: number;
  warpSize: number;
  schedulers: number;
  warpSlots: number;
  clockMHz: number;
}

/** A figure of a GPU, which `set` can change. */
export interface GPUParameter {
  key: string;
  group: string;
  help: string;
  unit?: string;
  value: string;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface GPU extends GPUInfo {
  /** The preset or GPU file as it is written, without what `set` changed. */
  text: string;
  parameters: GPUParameter[];
}

export type ExportFormat = "svg" | "csv" | "kanata" | "perfetto";

export interface ExportOptions extends CallOptions {
  /** The SM of a timeline, from 0. */
  sm?: number;
  /** Only this kernel, counted from 1. */
  kernel?: number;
  /** The first cycle of a timeline, and the one after its last. */
  from?: number;
  to?: number;
  /** Called if a long run's Kanata or Perfetto file ends before the cycle asked for. */
  onWarning?: (warning: Diagnostic) => void;
}

/** One run of a sweep: its report, or why there is none. */
export interface SweepPoint {
  value: string;
  report?: Report;
  error?: Diagnostic;
}

/** One simulation at a time. Calls take effect in the order in which they are made. */
export interface Simulator {
  /** Loads a launch file with its program, a bare program, or traces. If it fails, what was loaded stays. */
  load(files: Files, options?: LoadOptions): Promise<Loaded>;
  /** Loads one trace, or an archive of them. */
  loadTrace(trace: FileData, options?: LoadOptions): Promise<Loaded>;
  /** Moves by a number of cycles, 1 by default, or back if it is negative. It stops where the program asks for a pause. */
  step(cycles?: number, options?: CallOptions): Promise<Position>;
  /** Moves to a cycle, earlier or later. */
  seek(cycle: number, options?: CallOptions): Promise<Position>;
  /** Runs to the end. If the kernel faults this rejects, and the run up to the fault can still be read. */
  run(options?: RunOptions): Promise<Report>;
  /** Returns the report as of the current cycle. */
  report(options?: CallOptions): Promise<Report>;
  /** Returns a buffer's bytes as of the current cycle. */
  buffer(name: string, options?: CallOptions): Promise<Uint8Array>;
  /** Returns the run so far in another tool's format. */
  export(format: ExportFormat, options?: ExportOptions): Promise<string>;
  /** Runs what is loaded once for each value of one key of `set`. The simulation itself is not changed. */
  sweep(key: string, values: readonly (string | number)[], options?: CallOptions): Promise<SweepPoint[]>;
  /** Frees the simulation and rejects the calls in progress. */
  close(): void;

  /** Lists the presets. */
  gpus(): Promise<GPUInfo[]>;
  /** Returns a GPU's figures, or rejects if they make no sense. */
  gpu(options: GPUOptions): Promise<GPU>;
  /** Reads a program, and infers a launch for each of its kernels. */
  describe(files: Files, main?: string, options?: CallOptions): Promise<Description>;
  /** Compiles CUDA C. */
  compile(name: string, source: string): Promise<Program & { ptx: string }>;
  /** Returns BRIG as HSAIL text. */
  disassemble(name: string, brig: FileData): Promise<string>;

  /**
   * Serves Warpline's own panels. Its names and answers may change in any release.
   * @internal
   */
  query<T>(name: string, params?: unknown, options?: CallOptions): Promise<{ value: T; binary: ArrayBuffer }>;
}
