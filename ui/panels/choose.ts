// Moves the shared selection, and fills in the kernel and the instruction that belong to it.
import type { Store } from "../state/store.ts";
import { ask, type Found, type Issue, kernelAt, outlineOf } from "./answers.ts";

export interface Place {
  cycle: number;
  sm?: number;
  slot?: number | null;
}

/** Selects a cycle, and a warp or an SM if given. The cursor moves at once; the instruction follows. */
export async function choose(store: Store, place: Place): Promise<void> {
  const { run } = store.state;
  if (!run) return;
  const cycle = Math.max(0, Math.min(Math.floor(place.cycle), run.report.cycles - 1));
  store.select({ ...place, cycle });
  const chosen = store.state.selection;
  try {
    const { sm, slot } = chosen;
    const found = slot == null ? null : await ask<Found | null>(run, "at", { sm, slot, cycle });
    const kernel = kernelAt(await outlineOf(run), cycle)?.number ?? chosen.kernel;
    if (store.state.selection !== chosen || store.state.run !== run) return;
    if (slot != null) store.select({ kernel, slot, instruction: found?.instruction ?? null });
    else if (kernel !== chosen.kernel) store.select({ kernel });
  } catch {
    // The run was replaced or its worker died: the page reports that, and the cycle stays selected.
  }
}

/** Selects an instruction's issue on the SM in view, and brings it into view. */
export function chooseIssue(store: Store, { warp, issue, instruction }: Issue): void {
  store.select({ kernel: warp.kernel, slot: warp.slot, cycle: issue, instruction: instruction.index });
  store.reveal(issue);
}

/** Selects the chosen warp's next or previous issue, or any warp's if none is chosen. */
export async function stepWarp(store: Store, direction: 1 | -1): Promise<void> {
  const { run, selection } = store.state;
  const { sm, slot, cycle } = selection;
  const found = run && (await ask<Found | null>(run, "step", { sm, slot, cycle, direction }).catch(() => null));
  if (!found || store.state.run !== run) return;
  store.select(found);
  store.reveal(found.cycle);
}
