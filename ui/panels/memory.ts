// One access of one warp: where each lane's bytes lie, and what that costs.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { type Example, ExamplePanel } from "./example-panel.ts";
import {
  banksPicture,
  bytesUsed,
  constantPicture,
  type LaneAccess,
  pictureStyles,
  type Request,
  sectorsPicture,
} from "./memory-pictures.ts";
import { glossed } from "./term.ts";
import { counted, levelNames, percent, whole } from "./words.ts";

interface Access extends Example {
  banks: number;
  requests: Request[];
}

/** A matrix fragment makes many requests, all alike. */
const maxPictures = 4;

function passes(count: number): string {
  return `${count} ${count === 1 ? "pass" : "passes"}`;
}

function aboutSectors(request: Request, writes: boolean): string {
  const levels = request.lines.flatMap((line) => line.levels).filter(Boolean);
  const [used, moved] = [bytesUsed(request), 32 * levels.length];
  const served = [...new Set(levels)]
    .sort()
    .map((level) => `${levels.filter((other) => other === level).length} from ${levelNames[level]}`);
  const fewest = Math.ceil(used / 32);
  const cost =
    levels.length > fewest
      ? `${percent(moved - used, moved)} of the ${whole(moved)} bytes moved are not used: ${counted(fewest, "sector")} would do.`
      : "No fewer would hold them, so the coalescing is perfect.";
  return `${counted(request.lanes.length, "lane")} ${writes ? "write" : "read"} ${counted(used, "byte")} of ${request.space} memory in ${counted(levels.length, "sector")}
    of ${counted(request.lines.length, "cache line")}${writes ? "" : ` (${served.join(", ")})`}. ${cost}`;
}

function aboutBanks({ lanes, bytes, passes: taken, ideal }: Request): string {
  const banks = new Set(lanes.map(({ column }) => column)).size * Math.ceil(bytes / 4);
  const start = `${counted(lanes.length, "lane")} fall in ${counted(banks, "bank")} of shared memory, and take ${passes(taken)}`;
  if (taken > ideal) return `${start} where ${ideal} would do: a bank conflict. A bank gives one word in each pass.`;
  const shared = new Set(lanes.map(({ address }) => address)).size < lanes.length;
  if (taken > 1) return `${start}. There is no bank conflict: a pass holds only so many lanes' words.`;
  return `${start}. There is no bank conflict${shared ? ": lanes that need the same word get it together" : ""}.`;
}

@customElement("warpline-memory")
export class MemoryPanel extends ExamplePanel<Access> {
  static override styles = [...ExamplePanel.styles, pictureStyles];
  protected readonly query = "access";
  protected readonly absent = "This kernel makes no access to memory whose addresses are known.";

  protected override draw(access: Access): unknown {
    const { requests, issue } = access;
    const more = requests.length - maxPictures;
    const took = `The access takes ${counted(issue.done - issue.issue, "cycle")} from its issue`;
    const queued = issue.start > issue.issue ? `, ${whole(issue.start - issue.issue)} of them in a queue` : "";
    return html`${requests.slice(0, maxPictures).map((request) => this.#request(access, request))}
      <p class="muted">${more > 0 ? `It makes ${counted(more, "more request")} like these. ` : ""}${took}${queued}.</p>`;
  }

  #request({ warpSize, banks, issue }: Access, request: Request): TemplateResult {
    const told = (sentence: string, draw: (label: string) => TemplateResult, key: unknown = nothing) =>
      html`<p>${glossed(this.say(sentence), this.run.isa)}</p>${draw(this.say(sentence))}${key}${this.#table(request)}`;
    if (request.space === "shared")
      return told(aboutBanks(request), (label) => banksPicture(request, warpSize, banks, label));
    if (request.space === "constant") {
      const sentence = `The constant cache gives one address at a time, so ${counted(request.lanes.length, "lane")} take ${passes(request.passes)}.`;
      return told(sentence, (label) => constantPicture(request, warpSize, label));
    }
    const writes = ["store", "atomic"].includes(issue.instruction.opcode);
    const repeats = request.lanes.length - new Set(request.lanes.map(({ address }) => address)).size;
    const turns =
      issue.instruction.opcode === "atomic" && repeats > 0
        ? ` ${whole(repeats)} of the lanes must wait for another's atomic on the same address.`
        : "";
    return told(
      aboutSectors(request, writes) + turns,
      (label) => sectorsPicture(request, warpSize, label),
      this.#key(request, writes),
    );
  }

  #key({ lines }: Request, writes: boolean): TemplateResult {
    const levels = [...new Set(lines.flatMap((line) => line.levels))].filter(Boolean).sort();
    const entry = (colour: string, text: string) =>
      html`<li><span class="chip" .style=${`background: var(--${colour})`}></span>${text}</li>`;
    return html`<ul class="legend">
      ${entry("used", "bytes that a lane uses")}${entry("wasted", "moved, and not used")}${entry("wl-raised", "not moved")}
      ${levels.map((level) => entry(levelNames[level], `${writes ? "done" : "found"} in ${levelNames[level]}`))}
    </ul>`;
  }

  #table({ space, lanes, lines }: Request): TemplateResult {
    const named = lanes.some(({ element }) => element);
    const columns: [string, (access: LaneAccess) => unknown][] = [["Address", ({ address }) => address]];
    if (named) columns.push(["Element", ({ element }) => element]);
    if (space === "shared") columns.push(["Bank", ({ column }) => column]);
    if (lines.length === 0) columns.push(["Pass", ({ row }) => row + 1]);
    else
      columns.push(
        ["Line", ({ row }) => lines[row].address],
        ["Served by", ({ row, column }) => levelNames[lines[row].levels[column >> 5]]],
      );
    return html`<details><summary>Lane by lane</summary><div class="scroll" tabindex="0" role="group" aria-label="Lanes"><table>
      <thead><tr><th>Lane</th>${columns.map(([heading]) => html`<th>${heading}</th>`)}</tr></thead>
      <tbody>${lanes.map((access) => html`<tr><th scope="row">${access.lane}</th>${columns.map(([, of]) => html`<td class="mono">${of(access)}</td>`)}</tr>`)}</tbody>
    </table></div></details>`;
  }
}
