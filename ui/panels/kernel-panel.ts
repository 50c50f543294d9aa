// The base of the panels that describe the selected kernel as a whole.
import { css, html, nothing, type TemplateResult } from "lit";
import type { KernelReport } from "../api/index.ts";
import { selectedKernel } from "../session/view.ts";
import { Answer, Panel } from "../state/panel.ts";
import { ask, type Found } from "./answers.ts";
import { term } from "./term.ts";
import type { TermName } from "./terms.ts";
import { inWordsOf } from "./words.ts";

/** An instruction with its counters over the whole GPU. Those that are zero may be left out. */
export interface Listed {
  index: number;
  pc: number;
  text: string;
  line: number;
  source: { file: string; line: number };
  issued: number;
  lanes: number;
  stalled: number;
  caused: number;
  /** Warp-cycles by state. */
  stalls?: number[];
  requests?: number;
  sectors?: number;
  idealSectors?: number;
  wavefronts?: number;
  idealWavefronts?: number;
}

export interface Listing {
  lanes: number;
  instructions: Listed[];
  rewrites: { line: number; fate: string; note: string }[] | null;
}

/** The answer of "profile". */
export interface Profile {
  parts: { name: string; kind: string; load: number; wasted: number }[];
  work: { name: string; operations: number; peak: number }[];
  l2Peak: number;
  dramPeak: number;
  l1Bytes: number;
  l2Bytes: number;
  sectors: number;
  idealSectors: number;
}

export function address(pc: number): string {
  return pc.toString(16).padStart(4, "0");
}

/** Returns "line 4", of the source if that is known, or else "pc 01a0". */
export function placeOf({ source, line, pc }: Listed): string {
  return source.line || line ? `line ${source.line || line}` : `pc ${address(pc)}`;
}

const significant = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** Returns "512 B" or "1.25 MiB". */
export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${significant.format(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

const styles = css`
  p {
    margin: 0 0 8px;
  }
  h3 {
    margin-bottom: 6px;
  }
  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: 16px 36px;
  }
  .columns > * {
    flex: 1 1 340px;
    min-width: 0;
  }
  .scroll {
    overflow-x: auto;
  }
  .meter {
    display: flex;
    min-width: 60px;
    height: 12px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--wl-raised);
    forced-color-adjust: none;
  }
  .bars {
    width: 100%;
  }
  .bars th,
  .bars td {
    padding: 2px 10px 2px 0;
    border: 0;
  }
  .bars td:has(.meter) {
    width: 45%;
  }
  svg {
    display: block;
  }
  svg text {
    fill: var(--wl-text);
  }
  svg .muted {
    fill: var(--wl-muted);
  }
  summary {
    margin-top: 6px;
    color: var(--wl-muted);
    cursor: pointer;
  }
`;

/** A bar of parts, each a share of its length with a CSS colour. The text beside it has its figures. */
export function meter(...parts: (readonly [share: number, colour: string])[]): TemplateResult {
  const part = ([share, colour]: readonly [number, string]) =>
    share > 0 ? html`<i .style=${`width: ${100 * share}%; background: ${colour}`}></i>` : nothing;
  return html`<span class="meter" aria-hidden="true">${parts.map(part)}</span>`;
}

export abstract class KernelPanel extends Panel {
  static override styles = [Panel.styles, styles];

  /** Keeps the answer to a query about the selected kernel. */
  protected aboutKernel<Value>(name: string): Answer<{ kernel: number }, Value> {
    return new Answer(
      this,
      (state) => (selectedKernel(state) ? { kernel: state.selection.kernel } : undefined),
      (run, question) => ask<Value>(run, name, question),
    );
  }

  protected say(text: string): string {
    return inWordsOf(this.run.isa, text);
  }

  protected term(name: TermName, text?: string): TemplateResult {
    return term(name, this.run.isa, text);
  }

  /** What stands in for an answer that is not there. */
  protected awaiting({ error }: { error?: Error }): TemplateResult {
    return error
      ? html`<p class="empty" role="alert">${error.message}</p>`
      : html`<p class="empty" aria-busy="true">Working…</p>`;
  }

  /** Selects an instruction, and then the longest wait for it or else its next execution. */
  protected async goTo(instruction: number, waitedFor = false): Promise<Found | undefined> {
    this.store.select({ instruction });
    const { run, selection } = this.state;
    const { sm, kernel, cycle } = selection;
    const search = { sm, kernel, cycle: cycle - 1, direction: 1, instructions: [instruction], anywhere: true };
    const find = (more = {}) => run && ask<Found | null>(run, "find", { ...search, ...more }).catch(() => null);
    const found = (waitedFor && (await find({ worst: true, caused: true }))) || (await find());
    if (!found || this.state.selection !== selection) return undefined;
    this.store.select({ ...found, instruction });
    this.store.reveal(found.cycle);
    return found;
  }

  protected abstract show(kernel: KernelReport): unknown;

  protected override render(): unknown {
    const kernel = selectedKernel(this.state);
    return kernel ? this.show(kernel) : html`<p class="empty">No kernel has begun.</p>`;
  }
}
