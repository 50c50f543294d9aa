// The base of the panels that draw one execution of one instruction, lane by lane.
import { css, html, svg, type TemplateResult } from "lit";
import { selectedKernel } from "../session/view.ts";
import { Answer } from "../state/panel.ts";
import { ask, hasLane, type Issue, type Mask } from "./answers.ts";
import { KernelPanel, type Listed, placeOf } from "./kernel-panel.ts";
import { legendStyles } from "./legend.ts";
import { blockName, whole } from "./words.ts";

/** The execution that the core picked for the selection. */
export interface Example {
  sm: number;
  issue: Issue;
  why: "selected" | "awaited" | "instruction" | "worst";
  choices: Listed[];
  warpSize: number;
}

/** A picture's own units: its width, and where the row of lanes begins and how tall it is. */
export const canvas = { width: 960, left: 56, laneHeight: 20 };

/** Returns the middle of one of some equal columns across a picture. */
export function columnAt(column: number, columns: number): number {
  return canvas.left + ((column + 0.5) * (canvas.width - canvas.left)) / columns;
}

/** A lane's box, with its number. */
export function laneBox(lane: number, lanes: number, y: number, active: boolean): TemplateResult {
  const width = (canvas.width - canvas.left) / lanes - 2;
  const x = columnAt(lane, lanes);
  return svg`<rect class="lane ${active ? "" : "idle"}" x=${x - width / 2} y=${y} width=${width} height=${canvas.laneHeight} rx="3" />
    <text class="middle ${active ? "" : "muted"}" x=${x} y=${y + 14} font-size=${lanes > 32 ? 9 : 12}>${lane}</text>`;
}

/** The lanes that take no part, and the row's label. */
export function idleLanes(mask: Mask | ((lane: number) => boolean), lanes: number): TemplateResult {
  const active = typeof mask === "function" ? mask : (lane: number) => hasLane(mask, lane);
  const idle = Array.from({ length: lanes }, (_, lane) => lane).filter((lane) => !active(lane));
  return svg`${rowLabel("lane", 14)}${idle.map((lane) => laneBox(lane, lanes, 0, false))}`;
}

export function rowLabel(text: string, y: number): TemplateResult {
  return svg`<text class="muted" x="0" y=${y} font-size="12">${text}</text>`;
}

/** A curve that leaves one point downwards and comes down onto another. */
export function wire(x0: number, y0: number, x1: number, y1: number): TemplateResult {
  const middle = (y0 + y1) / 2;
  return svg`<path class="wire" d="M${x0} ${y0}C${x0} ${middle} ${x1} ${middle} ${x1} ${y1}" />`;
}

/** A picture that fills the panel's width, and scrolls in a narrow one. */
export function picture(label: string, height: number, content: unknown): TemplateResult {
  return html`<div class="scroll" tabindex="0" role="img" aria-label=${label}>
    <svg class="picture" viewBox="0 0 ${canvas.width} ${height}" aria-hidden="true">${content}</svg>
  </div>`;
}

const styles = css`
  .pick {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 12px;
    align-items: center;
    margin-bottom: 8px;
  }
  .pick select {
    max-width: min(100%, 460px);
    font-family: var(--wl-mono);
    font-size: 12.5px;
  }
  .picture {
    width: 100%;
    min-width: 620px;
    max-width: 1200px;
    margin-bottom: 6px;
  }
  .middle {
    text-anchor: middle;
  }
  .lane {
    fill: var(--wl-accent-soft);
    stroke: var(--wl-accent);
    stroke-width: 0.75;
  }
  .lane.idle {
    fill: none;
    stroke: var(--wl-border);
  }
  .wire {
    fill: none;
    stroke: var(--wl-accent);
    stroke-opacity: 0.55;
    stroke-width: 1.2;
  }
  g:hover > .wire {
    stroke-opacity: 1;
    stroke-width: 3;
  }
  g:hover > .lane {
    stroke-width: 2;
  }
  .legend li {
    white-space: normal;
  }
`;

export abstract class ExamplePanel<Value extends Example> extends KernelPanel {
  static override styles = [...KernelPanel.styles, legendStyles, styles];
  protected override readonly watches = ["run", "selection"] as const;

  /** The query's name, and what to say if it finds nothing. */
  protected abstract readonly query: string;
  protected abstract readonly absent: string;
  protected abstract draw(example: Value): unknown;

  readonly #example = new Answer(
    this,
    (state) => {
      const { kernel, sm, slot, cycle, instruction } = state.selection;
      return selectedKernel(state) && { kernel, sm, slot, instruction, cycle: slot == null ? 0 : cycle };
    },
    (run, question) => ask<Value | null>(run, this.query, question),
  );

  protected override show(): unknown {
    const example = this.#example.value;
    if (example === undefined) return this.awaiting(this.#example);
    return example
      ? html`${this.#picker(example)}${this.draw(example)}`
      : html`<p class="empty">${this.say(this.absent)}</p>`;
  }

  #picker({ choices, issue, sm, why }: Value): TemplateResult {
    const { warp, instruction } = issue;
    const pick = (event: Event) =>
      this.store.select({ instruction: Number((event.target as HTMLSelectElement).value), slot: null });
    const reveal = () => {
      this.store.select({ sm, slot: warp.slot, cycle: issue.issue, instruction: instruction.index });
      this.store.reveal(issue.issue);
    };
    const option = (choice: Listed) =>
      html`<option value=${choice.index} .selected=${choice.index === instruction.index}>${placeOf(choice)}: ${choice.text}</option>`;
    const reason = {
      selected: "",
      awaited: "What the selected warp waits for: ",
      instruction: "",
      worst: "Picked for you: ",
    }[why];
    return html`<div class="pick">
      <select aria-label="Instruction" @change=${pick}>${choices.map(option)}</select>
      <span class="muted">${this.say(`${reason}warp ${warp.index} of block ${blockName(warp.block)}, in`)}
        <button class="link" @click=${reveal}>cycle ${whole(issue.issue)}</button></span>
    </div>`;
  }
}
