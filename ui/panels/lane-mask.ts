// A warp's lanes as a strip of cells, with the active ones filled.
import { css, html, type TemplateResult } from "lit";
import { countLanes, hasLane, laneRuns, type Mask } from "./answers.ts";

export const maskStyles = css`
  .mask {
    display: inline-flex;
    gap: 1px;
    width: 100%;
    min-width: 130px;
    max-width: 340px;
    vertical-align: middle;
    forced-color-adjust: none;
  }
  .mask i {
    flex: 1;
    height: 14px;
    border-radius: 2px;
    background: var(--wl-border);
  }
  .mask i:nth-child(8n):not(:last-child) {
    margin-right: 2px;
  }
  .mask .on {
    background: light-dark(#14875f, #4fdca4);
  }
`;

/** Returns "lanes 0 to 7, 16". */
export function lanesInWords(mask: Mask): string {
  const runs = laneRuns(mask).map(([first, end]) => (end - first > 1 ? `${first} to ${end - 1}` : `${first}`));
  return runs.length === 0 ? "no lane" : `${countLanes(mask) === 1 ? "lane" : "lanes"} ${runs.join(", ")}`;
}

/** Needs `maskStyles`. Lane 0 is on the left. */
export function laneMask(mask: Mask, lanes: number): TemplateResult {
  const cells = Array.from({ length: lanes }, (_, lane) => html`<i class=${hasLane(mask, lane) ? "on" : ""}></i>`);
  return html`<span class="mask" role="img" aria-label=${lanesInWords(mask)} title=${lanesInWords(mask)}>${cells}</span>`;
}
