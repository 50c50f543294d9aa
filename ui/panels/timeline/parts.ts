// The HTML around a timeline's canvas: its choosers, its tooltip and its text alternative.
import { html, nothing, type TemplateResult } from "lit";
import { labelled } from "../legend.ts";
import type { InstructionSet } from "../words.ts";
import type { Point } from "./pen.ts";
import type { Probe, Transcript } from "./track.ts";

/** A labelled list to choose from. The label of an optional one is hidden where there is no room. */
export function chooser<Value>(
  label: string,
  choices: readonly (readonly [Value, string])[],
  chosen: Value,
  onChange: (value: Value) => void,
  optional = true,
): TemplateResult {
  const change = (event: Event) => onChange(choices[(event.target as HTMLSelectElement).selectedIndex][0]);
  return html`<label class=${optional ? "optional" : ""}><span>${label}</span>
    <select aria-label=${label} @change=${change}>
      ${choices.map(([value, text]) => html`<option .selected=${value === chosen}>${text}</option>`)}
    </select>
  </label>`;
}

/** Shows a probe beside a point, on the side of it that has more room. */
export function tooltip(probe: Probe, at: Point, size: Point, isa: InstructionSet): TemplateResult {
  const across = at.x < size.x / 2 ? `left: ${at.x + 14}px` : `right: ${size.x - at.x + 14}px`;
  const down = at.y < size.y / 2 ? `top: ${at.y + 14}px` : `bottom: ${size.y - at.y + 10}px`;
  return html`<div class="tip" aria-hidden="true" .style=${`${across}; ${down}`}>
    <strong>${probe.title}</strong>
    ${probe.swatches?.map((swatch) => html`<div>${labelled(swatch, isa)}</div>`)}
    ${probe.code ? html`<div><code>${probe.code}</code></div>` : nothing}
    ${probe.notes?.map((note) => html`<div class="muted">${note}</div>`)}
  </div>`;
}

export function transcriptTable({ caption, headings, rows }: Transcript, prefix: string): TemplateResult {
  const row = ([first, ...rest]: readonly string[]) =>
    html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<table>
    <caption>${prefix}${caption}</caption>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(row)}</tbody>
  </table>`;
}
