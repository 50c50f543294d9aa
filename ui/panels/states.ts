// The states of a warp: their order, colours and plain-language names. Every panel that shows a
// state takes it from here. Any two colours of a theme stay apart with each kind of colour
// blindness, which states.test.ts checks.

/** Nsight Compute's names, in the order of the core's `record.State`. */
export const stateNames = [
  "selected",
  "not_selected",
  "wait",
  "long_scoreboard",
  "short_scoreboard",
  "math_pipe_throttle",
  "lg_throttle",
  "mio_throttle",
  "barrier",
  "membar",
  "branch_resolving",
  "no_instruction",
  "imc_miss",
  "drain",
  "sleeping",
] as const;

export type StateName = (typeof stateNames)[number];

/** A colour with its meaning. */
export interface Swatch {
  label: string;
  /** One sentence, in NVIDIA's words: pass it through `inWordsOf` for the program at hand. */
  meaning: string;
  light: string;
  dark: string;
  /** Nsight Compute's name, if it has one. */
  name?: StateName;
}

const swatches: Record<StateName, Swatch> = {
  selected: {
    label: "issuing",
    meaning: "The scheduler issues this warp's next instruction.",
    light: "#00573f",
    dark: "#8dffcf",
  },
  not_selected: {
    label: "ready",
    meaning: "The warp could issue, but the scheduler chose another.",
    light: "#c0eec1",
    dark: "#3d6452",
  },
  wait: {
    label: "arithmetic result",
    meaning: "The warp needs the result of an instruction of fixed latency.",
    light: "#f2d264",
    dark: "#ba9f2c",
  },
  long_scoreboard: {
    label: "global memory",
    meaning: "The warp needs data that is on its way from global or local memory.",
    light: "#6d99e6",
    dark: "#3b6fba",
  },
  short_scoreboard: {
    label: "shared memory or SFU",
    meaning: "The warp needs a result from shared memory, a shuffle or the special function unit.",
    light: "#a3e1f3",
    dark: "#5ab5cc",
  },
  math_pipe_throttle: {
    label: "unit busy",
    meaning: "The warp's operands are ready, but its execution unit cannot take it yet.",
    light: "#d1561c",
    dark: "#d2512e",
  },
  lg_throttle: {
    label: "memory queue full",
    meaning: "The queue of accesses to global and local memory is full.",
    light: "#2a53b0",
    dark: "#9dabff",
  },
  mio_throttle: {
    label: "shared or SFU queue full",
    meaning: "The queue to shared memory, shuffles or the special function unit is full.",
    light: "#f0a066",
    dark: "#f0a874",
  },
  barrier: {
    label: "barrier",
    meaning: "The warp waits for the other warps of its block to reach a barrier.",
    light: "#c674b3",
    dark: "#a55796",
  },
  membar: {
    label: "fence",
    meaning: "The warp waits at a fence until its writes are visible.",
    light: "#6d2f7e",
    dark: "#e9b7f6",
  },
  branch_resolving: {
    label: "branch",
    meaning: "The warp waits to learn where a branch goes.",
    light: "#94744a",
    dark: "#7d5c3b",
  },
  no_instruction: {
    label: "instruction fetch",
    meaning: "The warp's next instruction has not been fetched yet.",
    light: "#9ca1a4",
    dark: "#80878c",
  },
  imc_miss: {
    label: "constant miss",
    meaning: "An operand, such as a kernel parameter, missed the constant cache.",
    light: "#565c70",
    dark: "#bdc3c9",
  },
  drain: {
    label: "finishing",
    meaning: "The warp has exited, and keeps its slot until its memory accesses end.",
    light: "#d1d9d4",
    dark: "#384248",
  },
  sleeping: {
    label: "asleep",
    meaning: "The warp asked to sleep.",
    light: "#cbb0f3",
    dark: "#5a3e8d",
  },
};

/** The states by number, as the core's queries send them. */
export const states: readonly Swatch[] = stateNames.map((name) => ({ ...swatches[name], name }));

/** An issue in which some lanes sit idle. The timelines draw it apart from a full one. */
export const partlyActive: Swatch = {
  label: "some lanes idle",
  meaning: "The warp issues, but only some of its lanes take part.",
  light: "#22b07d",
  dark: "#1f9b6f",
};

/** Returns a state's colours and words, given its name or its number. */
export function stateOf(state: StateName | number): Swatch {
  const found = states[typeof state === "number" ? state : stateNames.indexOf(state)];
  if (!found) throw new RangeError(`there is no warp state ${state}`);
  return found;
}

/** Returns a CSS colour that follows the element's `color-scheme`. */
export function cssColour(swatch: Swatch): string {
  return `light-dark(${swatch.light}, ${swatch.dark})`;
}

/** Returns the red, green and blue of a `#rrggbb` colour. */
export function channels(colour: string): [number, number, number] {
  const value = Number.parseInt(colour.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

/** Returns black or white, whichever reads better on a `#rrggbb` colour. */
export function inkOn(colour: string): string {
  const [red, green, blue] = channels(colour);
  const linear = (channel: number) => ((channel / 255 + 0.055) / 1.055) ** 2.4;
  const luminance = 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
  return luminance > 0.179 ? "#000000" : "#ffffff";
}

/** Returns the declarations that fill an element with a swatch and keep its text legible. */
export function cssFill(swatch: Swatch): string {
  const ink = `light-dark(${inkOn(swatch.light)}, ${inkOn(swatch.dark)})`;
  return `background: ${cssColour(swatch)}; color: ${ink}`;
}
