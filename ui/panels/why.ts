// "Why is this warp waiting?": the selected cycle in a sentence, with what would help.
import { css, html, noChange, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { Answer, Panel } from "../state/panel.ts";
import { ask, type Explanation, type Found, type Outline, outlineOf } from "./answers.ts";
import { labelled, legendStyles } from "./legend.ts";
import { explanationFor, sentence, sentenceStyles } from "./sentence.ts";
import { cssColour, type StateName, stateNames, stateOf } from "./states.ts";
import { stepper, stepperStyles } from "./stepper.ts";
import { glossed } from "./term.ts";
import { blockName, counted, inWordsOf, whole } from "./words.ts";

const remedies: Partial<Record<StateName, string>> = {
  not_selected: "Nothing: the scheduler has more ready warps than it can use, which is how a GPU hides latency.",
  wait: "Independent instructions between the two, or more warps for the scheduler to turn to.",
  long_scoreboard:
    "More warps or more loads in flight to hide the wait; neighbouring lanes reading neighbouring addresses; reuse through shared memory.",
  short_scoreboard: "Fewer bank conflicts, values kept in registers, or independent work before the result is used.",
  math_pipe_throttle: "Fewer instructions for this unit, or work moved to another. More warps would only queue for it.",
  lg_throttle: "Fewer, wider and better coalesced accesses.",
  mio_throttle: "Fewer or wider accesses to shared memory, fewer bank conflicts, or fewer special functions.",
  barrier: "Even work between the warps of a block, or smaller blocks, so that another can run meanwhile.",
  membar: "Fewer fences, or fewer writes before each.",
  branch_resolving: "Fewer jumps, for instance by unrolling a loop.",
};

@customElement("warpline-why")
export class WhyPanel extends Panel {
  static override styles = [
    Panel.styles,
    legendStyles,
    sentenceStyles,
    stepperStyles,
    css`
      .columns {
        display: flex;
        flex-wrap: wrap;
        gap: 12px 36px;
        margin-top: 10px;
      }
      .columns > div {
        flex: 1 1 260px;
        min-width: 0;
      }
      .columns > .story {
        flex-grow: 2;
        max-width: 76ch;
      }
      h3 code {
        color: var(--wl-muted);
        font-weight: 400;
      }
      p {
        margin: 6px 0 0;
        line-height: 1.55;
      }
      .bar {
        display: flex;
        gap: 1px;
        height: 16px;
        margin: 8px 0 6px;
        overflow: hidden;
        border-radius: 4px;
      }
      .bar span {
        min-width: 3px;
      }
      .legend {
        flex-direction: column;
      }
    `,
  ];
  protected override readonly watches = ["run", "selection"] as const;

  readonly #why = explanationFor(this);
  readonly #outline = new Answer<true, Outline>(this, () => true, outlineOf);

  #say(text: string): string {
    return inWordsOf(this.run.isa, text);
  }

  async #showWorst(): Promise<void> {
    const { run, selection } = this.state;
    const question = { sm: selection.sm, kernel: selection.kernel, worst: true, anywhere: true };
    const found = run && (await ask<Found | null>(run, "find", question).catch(() => null));
    if (!found || run !== this.state.run) return;
    this.store.select(found);
    this.store.reveal(found.cycle);
  }

  #waits({ waits, own }: Explanation): TemplateResult | typeof nothing {
    const parts = [...waits.entries()].filter(([, cycles]) => cycles > 0);
    if (!own || parts.length === 0) return nothing;
    const total = parts.reduce((sum, [, cycles]) => sum + cycles, 0);
    const part = ([state, cycles]: [number, number]) =>
      html`<span .style=${`flex: ${cycles}; background: ${cssColour(stateOf(state))}`}></span>`;
    return html`<div>
      <h3>${counted(total, "cycle")} before it issues in cycle ${whole(own.issue)}</h3>
      <div class="bar" aria-hidden="true">${parts.map(part)}</div>
      <ul class="legend">
        ${parts.map(([state, cycles]) => html`<li>${labelled(stateOf(state), this.run.isa)} ${whole(cycles)}</li>`)}
      </ul>
    </div>`;
  }

  #account(x: Explanation, lanes: number): TemplateResult {
    const remedy = remedies[stateNames[x.state]];
    const { index, block, scheduler } = x.warp;
    const span = x.to - x.from > 1 ? `, from cycle ${whole(x.from)} to ${whole(x.to - 1)}` : "";
    return html`<div class="columns">
      <div class="story">
        <h3>${labelled(stateOf(x.state), this.run.isa)}</h3>
        <p>${sentence(this.store, x, this.run.isa, lanes, true)}</p>
        <p class="muted">${this.#say(`It is warp ${index} of block ${blockName(block)}, on scheduler ${scheduler}${span}.`)}</p>
        ${remedy ? html`<p><strong>What helps:</strong> ${glossed(this.#say(remedy), this.run.isa)}</p>` : nothing}
      </div>
      ${this.#waits(x)}
    </div>`;
  }

  protected override render(): unknown {
    const [x, outline, { slot, cycle }] = [this.#why.value, this.#outline.value, this.state.selection];
    if (this.#why.error) return html`<p class="empty" role="alert">${this.#why.error.message}</p>`;
    if (!outline || (slot != null && x === undefined)) return noChange;
    const worst = html`<button @click=${this.#showWorst}>Go to the longest stall</button>`;
    const absent =
      slot == null
        ? "Click a warp in a timeline, at any cycle, to see what it is waiting for."
        : `No warp runs in slot ${slot} in cycle ${whole(cycle)}.`;
    return html`<div class="controls">${stepper(this.store, outline)}${worst}</div>
      ${x ? this.#account(x, outline.lanes) : html`<p class="empty">${this.#say(absent)}</p>`}`;
  }
}
