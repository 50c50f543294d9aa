// Where cycles lie across a canvas.
import type { Range } from "../../state/store.ts";

export class Scale {
  /** Pixels to a cycle. */
  readonly perCycle: number;

  constructor(
    readonly range: Range,
    readonly left: number,
    readonly right: number,
  ) {
    this.perCycle = Math.max(right - left, 1) / (range.to - range.from);
  }

  x(cycle: number): number {
    return this.left + (cycle - this.range.from) * this.perCycle;
  }

  /** Returns the cycle at a position, with its fraction. */
  cycleAt(x: number): number {
    return this.range.from + (x - this.left) / this.perCycle;
  }

  shows(from: number, to: number): boolean {
    return to > this.range.from && from < this.range.to;
  }
}
