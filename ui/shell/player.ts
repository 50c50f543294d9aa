// Moves the selected cycle: by steps, to breakpoints, or steadily as the run plays.
import type { Session } from "../session/session.ts";
import { clamp, kernelAt, lastCycle } from "../session/view.ts";
import type { Selection, Store } from "../state/store.ts";

export type Direction = 1 | -1;

export class Player {
  /** Cycles a second. */
  speed = 10;

  readonly #session: Session;
  readonly #store: Store;
  /** Moves take effect in order, each from where the one before ended. */
  #moves: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #playback?: object;

  constructor(session: Session) {
    this.#session = session;
    this.#store = session.store;
  }

  /** Pauses, and goes to a cycle. */
  seek(cycle: number): void {
    this.#store.set({ playing: false });
    this.#moveTo(cycle);
  }

  stepCycle(direction: Direction): void {
    this.seek(this.#store.state.selection.cycle + direction);
  }

  /** Goes to the chosen warp's next or last instruction, or to any warp's if none is chosen. */
  stepInstruction(direction: Direction): void {
    this.#inTurn(async () => {
      const { sm, slot, cycle } = this.#store.state.selection;
      this.#arrive(await this.#ask("step", { sm, slot, cycle, direction }));
    });
  }

  /** Goes to the next breakpoint or, with none ahead, to the end. A paused run goes on from its end. */
  runToBreakpoint(): void {
    this.#inTurn(async () => {
      const { run, selection } = this.#store.state;
      const hit = await this.#nextBreakpoint();
      if (hit || !run) this.#arrive(hit);
      else if (selection.cycle < lastCycle(run)) this.#moveTo(lastCycle(run));
      else if (!run.report.done && !run.report.error) await this.#session.resume();
    });
  }

  toggle(): void {
    const { run, selection, playing } = this.#store.state;
    if (!run) return;
    if (!playing && selection.cycle >= lastCycle(run)) this.#moveTo(0);
    this.#store.set({ playing: !playing });
    if (!playing) this.#play().catch((error) => this.#stop(error));
  }

  async #play(): Promise<void> {
    const playback = {};
    this.#playback = playback;
    let [position, before] = [0, performance.now()];
    let searched: { breakpoints: readonly number[]; hit: Selection | null } | undefined;
    for (;;) {
      await new Promise(requestAnimationFrame);
      const { run, playing, selection, breakpoints } = this.#store.state;
      if (!run || !playing || this.#playback !== playback) return;
      const movedByUser = selection.cycle !== Math.floor(position);
      if (movedByUser) position = selection.cycle;
      if (movedByUser || searched?.breakpoints !== breakpoints) {
        searched = { breakpoints, hit: await this.#nextBreakpoint() };
        continue;
      }
      const now = performance.now();
      position += (Math.min(now - before, 100) / 1000) * this.speed;
      before = now;
      if (position >= (searched.hit?.cycle ?? lastCycle(run))) this.#store.set({ playing: false });
      if (searched.hit && position >= searched.hit.cycle) this.#arrive(searched.hit);
      else this.#moveTo(Math.floor(position));
    }
  }

  async #nextBreakpoint(): Promise<Selection | null> {
    const { selection, breakpoints } = this.#store.state;
    if (breakpoints.length === 0) return null;
    const { sm, cycle, kernel } = selection;
    return this.#ask("find", { sm, cycle, kernel, direction: 1, instructions: breakpoints });
  }

  #moveTo(target: number): void {
    const { run, selection } = this.#store.state;
    if (!run) return;
    const cycle = clamp(target, 0, lastCycle(run));
    if (cycle === selection.cycle) return;
    this.#store.select({ cycle, kernel: (kernelAt(run, cycle)?.number ?? 1) - 1, slot: selection.slot });
    this.#store.reveal(cycle);
    if (this.#waiting < 2) this.#queue(() => this.#followWarp());
  }

  /** Selects the instruction that the chosen warp is at, so that the source follows it. */
  async #followWarp(): Promise<void> {
    const { sm, slot, cycle } = this.#store.state.selection;
    if (typeof slot !== "number") return;
    const found = await this.#ask("at", { sm, slot, cycle });
    const now = this.#store.state.selection;
    if (now.slot === slot && now.kernel === (found ?? now).kernel)
      this.#store.select({ instruction: found?.instruction });
  }

  #arrive(found: Selection | null): void {
    if (!found) return;
    this.#store.select(found);
    this.#store.reveal(found.cycle);
  }

  /** Asks about the run on screen. The answer is null if another run has taken its place. */
  async #ask(name: string, params: object): Promise<Selection | null> {
    const { run } = this.#store.state;
    try {
      const answer = await run?.sim.query<Selection | null>(name, params);
      return run === this.#store.state.run ? (answer?.value ?? null) : null;
    } catch (error) {
      if (run === this.#store.state.run) throw error;
      return null;
    }
  }

  #inTurn(move: () => Promise<void>): void {
    this.#store.set({ playing: false });
    this.#queue(move);
  }

  #queue(move: () => Promise<void>): void {
    this.#waiting++;
    this.#moves = this.#moves
      .then(move)
      .catch((error) => this.#stop(error))
      .finally(() => this.#waiting--);
  }

  #stop(error: unknown): void {
    this.#store.set({ playing: false });
    this.#session.fail(error);
  }
}
