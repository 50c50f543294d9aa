export type ISA = "sass" | "ptx" | "hsail";

interface Simulator {
  query<T>(name: string, parameters?: object): Promise<{ value: T; binary: ArrayBuffer }>;
}

interface Report {
  gpu: string;
  cycles: number;
}

/** A simulation that has ended, faulted, or paused. It is never changed: a new run replaces it. */
export interface Run {
  readonly sim: Simulator;
  readonly report: Report;
  readonly isa: ISA;
  /** The program and its sources, by file name: CUDA, PTX (generated too) or HSAIL. A trace has none. */
  readonly texts: Readonly<Record<string, string>>;
  /** A short name, to tell it from a pinned run. */
  readonly label: string;
}
