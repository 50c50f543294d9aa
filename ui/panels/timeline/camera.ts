// Moves the range of cycles that all timelines share: at once for a gesture, gliding for a key or a button.
import type { Range } from "../../state/store.ts";
import { between, confined, panned, zoomed } from "./range.ts";
import type { TrackHost } from "./track.ts";

const glideMilliseconds = 160;

export class Camera {
  /** Where a glide in progress ends, so that quick presses add up. */
  #goal?: Range;
  #frame = 0;

  constructor(private readonly host: TrackHost) {}

  get #range(): Range {
    return this.#goal ?? this.host.scale.range;
  }

  jump(range: Range): void {
    cancelAnimationFrame(this.#frame);
    this.#goal = undefined;
    this.host.store.set({ range: confined(range, this.host.cycles) });
  }

  glide(range: Range): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.jump(range);
      return;
    }
    const [start, goal, began] = [this.host.scale.range, confined(range, this.host.cycles), performance.now()];
    const move = () => {
      const elapsed = (performance.now() - began) / glideMilliseconds;
      if (elapsed >= 1) return this.jump(goal);
      this.host.store.set({ range: between(start, goal, 1 - (1 - elapsed) ** 2) });
      this.#frame = requestAnimationFrame(move);
    };
    cancelAnimationFrame(this.#frame);
    this.#goal = goal;
    move();
  }

  get gliding(): boolean {
    return this.#goal !== undefined;
  }

  panPixels(pixels: number): void {
    const { scale, cycles } = this.host;
    if (pixels !== 0) this.jump(panned(scale.range, pixels / scale.perCycle, cycles));
  }

  zoomAt(factor: number, x: number): void {
    const { scale, cycles } = this.host;
    this.jump(zoomed(scale.range, factor, scale.cycleAt(Math.max(x, scale.left)), cycles));
  }

  centre(cycle: number): void {
    const { from, to } = this.host.scale.range;
    this.jump(panned({ from, to }, cycle - (from + to) / 2, this.host.cycles));
  }

  /** Glides sideways by a share of what is in view. */
  page(share: number): void {
    const range = this.#range;
    this.glide(panned(range, share * (range.to - range.from), this.host.cycles));
  }

  /** Glides closer or further, about the selected cycle if it is in view. */
  magnify(factor: number): void {
    const range = this.#range;
    const selected = this.host.state.selection.cycle + 0.5;
    const about = selected >= range.from && selected < range.to ? selected : (range.from + range.to) / 2;
    this.glide(zoomed(range, factor, about, this.host.cycles));
  }

  showAll(): void {
    this.glide({ from: 0, to: this.host.cycles });
  }
}
