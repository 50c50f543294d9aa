// Draws a warp's lanes onto the sectors of cache lines, or onto the banks of shared memory.
import { css, nothing, svg, type TemplateResult } from "lit";
import { canvas, columnAt, idleLanes, laneBox, picture, rowLabel, wire } from "./example-panel.ts";
import { levelNames } from "./words.ts";

export interface LaneAccess {
  lane: number;
  address: string;
  element?: string;
  /** Its line and its first byte there, or its pass and its first bank. */
  row: number;
  column: number;
}

export interface CacheLine {
  address: string;
  element?: string;
  /** By sector: where it was served, or 0; and a bit for each byte that a lane uses. */
  levels: number[];
  used: number[];
}

/** The part of an access that goes to one space. */
export interface Request {
  space: "global" | "local" | "shared" | "constant";
  bytes: number;
  lanes: LaneAccess[];
  lines: CacheLine[];
  passes: number;
  ideal: number;
}

export const pictureStyles = css`
  :host {
    --used: light-dark(#2f6fd0, #6ea8ff);
    --wasted: light-dark(#f6c79a, #8a5220);
    --L1: light-dark(#bfe8cf, #1f5c3c);
    --L2: light-dark(#f5e6a3, #61531a);
    --DRAM: light-dark(#e3c8ee, #5d3a70);
  }
  .empty-cell {
    fill: var(--wl-raised);
  }
  .used {
    fill: var(--used);
  }
  .wasted {
    fill: var(--wasted);
  }
  .L1 {
    fill: var(--L1);
  }
  .L2 {
    fill: var(--L2);
  }
  .DRAM {
    fill: var(--DRAM);
  }
  .outline {
    fill: none;
    stroke: var(--wl-muted);
    stroke-width: 0.75;
  }
  .edge {
    fill: none;
    stroke: var(--wl-surface);
  }
  svg .on-used {
    fill: var(--wl-surface);
  }
`;

const sectorBytes = 32;
/** Where the wires end. */
const landing = 92;

/** Returns the runs of set bits in a sector's mask, each as its first byte and its length. */
function runsOf(mask: number): [number, number][] {
  const runs: [number, number][] = [];
  for (let byte = 0; byte < sectorBytes; byte++) {
    const last = runs.at(-1);
    if (((mask >>> byte) & 1) === 0) continue;
    if (last && last[0] + last[1] === byte) last[1]++;
    else runs.push([byte, 1]);
  }
  return runs;
}

export function bytesUsed({ lines }: Request): number {
  return lines.flatMap(({ used }) => used.flatMap(runsOf)).reduce((sum, [, length]) => sum + length, 0);
}

/** Places every sector. When there are many, those that were not moved are drawn narrow. */
function layOut(lines: CacheLine[]): { x: number; width: number }[][] {
  const [gap, narrow] = lines.length > 8 ? [0.16, 0.1] : [0.12, 1];
  const units = lines
    .flatMap(({ levels }) => levels)
    .reduce((sum, level) => sum + (level ? 1 : narrow), gap * (lines.length - 1));
  const unit = (canvas.width - canvas.left - 2) / units;
  let x = canvas.left + 1 - gap * unit;
  return lines.map(({ levels }) => {
    x += gap * unit;
    return levels.map((level) => {
      const width = unit * (level ? 1 : narrow);
      x += width;
      return { x: x - width, width };
    });
  });
}

function laneWith(
  { lane, address, element }: LaneAccess,
  lanes: number,
  toX: number,
  more: unknown = nothing,
): TemplateResult {
  return svg`<g><title>lane ${lane}: ${element ?? address}</title>
    ${wire(columnAt(lane, lanes), canvas.laneHeight, toX, landing)}${laneBox(lane, lanes, 0, true)}${more}</g>`;
}

function absentLanes({ lanes }: Request, warpSize: number): TemplateResult {
  return idleLanes((lane) => lanes.some((access) => access.lane === lane), warpSize);
}

export function sectorsPicture(request: Request, warpSize: number, label: string): TemplateResult {
  const places = layOut(request.lines);
  const sector = (line: CacheLine, at: number, { x, width }: { x: number; width: number }) => {
    const [level, byte] = [levelNames[line.levels[at]], width / sectorBytes];
    if (!level) return svg`<rect class="empty-cell" x=${x} y=${landing} width=${width} height="30" />`;
    const used = ([first, length]: [number, number]) =>
      svg`<rect class="used" x=${x + first * byte} y=${landing} width=${Math.max(length * byte, 1)} height="30" />`;
    return svg`<rect class="wasted" x=${x} y=${landing} width=${width} height="30" />${runsOf(line.used[at]).map(used)}
      <rect class="edge" x=${x} y=${landing} width=${width} height="30" />
      <rect class=${level} x=${x + 0.5} y=${landing + 34} width=${width - 1} height="16" rx="2" />
      <text class="middle" x=${x + width / 2} y=${landing + 46} font-size=${width > 40 ? 11 : 8}>${width > 4.8 * level.length + 2 ? level : ""}</text>`;
  };
  let free = 0;
  const line = (cacheLine: CacheLine, row: number) => {
    const [{ x }, last] = [places[row][0], places[row][3]];
    const name = cacheLine.element ?? cacheLine.address;
    const labelled = x >= free && x + 6.7 * name.length <= canvas.width;
    if (labelled) free = x + 6.7 * name.length + 10;
    return svg`${places[row].map((place, at) => sector(cacheLine, at, place))}
      <path class="outline" d="M${x} ${landing + 53}v4H${last.x + last.width}v-4" />
      <text class="mono muted" x=${x} y=${landing + 71} font-size="11">${labelled ? name : ""}</text>`;
  };
  const lane = (access: LaneAccess) => {
    const { x, width } = places[access.row][Math.floor(access.column / sectorBytes)];
    const bytes = request.space === "local" ? Math.min(request.bytes, 4) : request.bytes;
    return laneWith(access, warpSize, x + (((access.column % sectorBytes) + bytes / 2) * width) / sectorBytes);
  };
  return picture(
    label,
    landing + 76,
    svg`${absentLanes(request, warpSize)}${rowLabel("sector", landing + 19)}${rowLabel("served", landing + 46)}${rowLabel("line", landing + 68)}
      ${request.lines.map(line)}${request.lanes.map(lane)}`,
  );
}

export function banksPicture(request: Request, warpSize: number, banks: number, label: string): TemplateResult {
  const { passes, lanes } = request;
  const pitch = (canvas.width - canvas.left) / banks;
  const [top, height] = [landing + 20, Math.max(5, Math.min(22, Math.floor(210 / passes)))];
  const span = Math.min(Math.ceil(request.bytes / 4), banks);
  const rows = Array.from({ length: passes }, (_, pass) => pass);
  const columns = Array.from({ length: banks }, (_, bank) => bank);
  const cell = (kind: string, row: number, column: number, width = 1) =>
    svg`<rect class=${kind} x=${canvas.left + column * pitch + 1} y=${top + row * height} width=${width * pitch - 2} height=${height - 1} rx="1.5" />`;
  const lane = (access: LaneAccess) => {
    const { row, column } = access;
    const x = canvas.left + (column + span / 2) * pitch;
    const sharers = lanes.filter((other) => other.row === row && other.column === column);
    const name = sharers.length > 1 ? `×${sharers.length}` : `${access.lane}`;
    const text = svg`<text class="middle on-used" x=${x} y=${top + (row + 0.5) * height + 3.5} font-size="11">${name}</text>`;
    return laneWith(
      access,
      warpSize,
      x,
      sharers[0] === access ? svg`${cell("used", row, column, span)}${height >= 13 ? text : nothing}` : nothing,
    );
  };
  const every = Math.ceil(13 / height);
  const passLabel = (pass: number) =>
    (pass + 1) % (every > 1 ? 2 ** Math.ceil(Math.log2(every)) : 1) === 0 || pass === 0
      ? rowLabel(`pass ${pass + 1}`, top + (pass + 0.5) * height + 3.5)
      : nothing;
  return picture(
    label,
    top + passes * height + 6,
    svg`${absentLanes(request, warpSize)}${rowLabel("bank", landing + 14)}${rows.map(passLabel)}
      ${columns.map((bank) => svg`<text class="middle muted" x=${columnAt(bank, banks)} y=${landing + 14} font-size=${banks > 32 ? 9 : 12}>${bank}</text>`)}
      ${rows.map((pass) => columns.map((bank) => cell("empty-cell", pass, bank)))}${lanes.map(lane)}`,
  );
}

/** The constant cache gives one address in each pass. */
export function constantPicture(request: Request, warpSize: number, label: string): TemplateResult {
  const { passes, lanes } = request;
  const width = Math.min((canvas.width - canvas.left) / passes - 3, 120);
  const pass = (row: number) => {
    const [x, address] = [columnAt(row, passes), lanes.find((lane) => lane.row === row)?.address ?? ""];
    return svg`<rect class="used" x=${x - width / 2} y=${landing} width=${width} height="22" rx="3" />
      <text class="middle on-used" x=${x} y=${landing + 15} font-size="11">${width > 7 * address.length ? address : ""}</text>`;
  };
  return picture(
    label,
    landing + 26,
    svg`${absentLanes(request, warpSize)}${rowLabel("address", landing + 15)}${Array.from({ length: passes }, (_, row) => pass(row))}
      ${lanes.map((lane) => laneWith(lane, warpSize, columnAt(lane.row, passes)))}`,
  );
}
