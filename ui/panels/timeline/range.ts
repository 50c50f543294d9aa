// The arithmetic of the time axis: zooming, panning, ticks, and which window to ask the core for.
import type { Range } from "../../state/store.ts";

/** The fewest cycles in view. */
const closest = 4;

/** Returns the nearest range of the same width, or the whole run, that lies inside a run. */
export function confined({ from, to }: Range, cycles: number): Range {
  const width = Math.min(Math.max(to - from, closest), Math.max(cycles, 1));
  const start = Math.max(0, Math.min(from, cycles - width));
  return { from: start, to: start + width };
}

/** Magnifies a range by a factor, and keeps one cycle where it is on screen. */
export function zoomed(range: Range, factor: number, about: number, cycles: number): Range {
  const width = range.to - range.from;
  const next = Math.min(Math.max(width / factor, closest), Math.max(cycles, 1));
  const from = about - ((about - range.from) * next) / width;
  return confined({ from, to: from + next }, cycles);
}

export function panned(range: Range, by: number, cycles: number): Range {
  return confined({ from: range.from + by, to: range.to + by }, cycles);
}

/** Returns the range a fraction of the way from one to another. Its width changes by equal ratios. */
export function between(start: Range, end: Range, fraction: number): Range {
  const [before, after] = [start.to - start.from, end.to - end.from];
  const width = before * (after / before) ** fraction;
  const moved = Math.abs(after - before) < 1e-6 ? fraction : (width - before) / (after - before);
  const from = start.from + (end.from - start.from) * moved;
  return { from, to: from + width };
}

/** Returns the least of 1, 2, 5, 10, 20 ... that is at least a number of cycles. */
export function roundStep(cycles: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(cycles, 1)));
  return power * ([1, 2, 5].find((step) => step * power >= cycles) ?? 10);
}

/** What a picture is asked for with. */
export interface Window {
  from: number;
  to: number;
  columns: number;
}

/** A window is whole tiles of this many columns. */
const tileColumns = 128;

/**
 * Returns a window that holds a range with some to spare, at one or two pixels to a column. It is
 * the same for nearby ranges, so that most frames of a drag ask for nothing.
 */
export function windowFor({ from, to }: Range, pixels: number, cycles: number): Window {
  const column = 2 ** Math.max(0, Math.ceil(Math.log2((to - from) / Math.max(pixels, 1))));
  const tile = column * tileColumns;
  const spare = (to - from) / 4;
  const first = Math.max(0, Math.floor((from - spare) / tile));
  const last = Math.max(first + 1, Math.ceil(Math.min(to + spare, cycles) / tile));
  return { from: first * tile, to: last * tile, columns: (last - first) * tileColumns };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
