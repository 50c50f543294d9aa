// Draws on a canvas in CSS pixels, with edges on the device's own pixels, in the theme's colours.
import type { Swatch } from "../states.ts";

const tokens = ["surface", "raised", "border", "grid", "text", "muted", "accent", "on-accent", "accent-soft"] as const;

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Lettering {
  colour?: string;
  align?: CanvasTextAlign;
  size?: number;
  mono?: boolean;
  bold?: boolean;
  /** Text wider than this is cut short. */
  room?: number;
}

export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly colours: Record<(typeof tokens)[number], string>;
  width = 0;
  height = 0;
  /** Device pixels to a CSS pixel. */
  ratio = 1;

  readonly #fonts: { plain: string; mono: string };
  readonly #widths = new Map<string, number>();
  #font = "";

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly theme: "light" | "dark",
  ) {
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const style = getComputedStyle(canvas);
    const read = (name: string) => style.getPropertyValue(`--wl-${name}`).trim();
    this.colours = Object.fromEntries(tokens.map((name) => [name, read(name)])) as typeof this.colours;
    this.#fonts = { plain: read("font"), mono: read("mono") };
  }

  /** Starts a frame: fits the canvas to its size on the page, and clears it. */
  begin(width: number, height: number): void {
    const { canvas, context } = this;
    [this.width, this.height, this.ratio] = [width, height, devicePixelRatio];
    const [across, down] = [Math.round(width * this.ratio), Math.round(height * this.ratio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    context.imageSmoothingEnabled = false;
    context.textBaseline = "middle";
    this.#font = "";
    this.fill(0, 0, width, height, this.colours.surface);
  }

  colour(swatch: Swatch): string {
    return swatch[this.theme];
  }

  snap(position: number): number {
    return Math.round(position * this.ratio) / this.ratio;
  }

  /** Fills a rectangle, at least one device pixel each way. */
  fill(left: number, top: number, right: number, bottom: number, colour: string, opacity = 1): void {
    if (right < 0 || left > this.width) return;
    const { context } = this;
    const [x, y, least] = [this.snap(Math.max(left, -1)), this.snap(top), 1 / this.ratio];
    context.fillStyle = colour;
    context.globalAlpha = opacity;
    const width = this.snap(Math.min(right, this.width + 1)) - x;
    context.fillRect(x, y, Math.max(width, least), Math.max(this.snap(bottom) - y, least));
    context.globalAlpha = 1;
  }

  /** Draws a frame just outside a rectangle. */
  outline(left: number, top: number, right: number, bottom: number, colour: string, weight = 1.5): void {
    this.fill(left - weight, top - weight, right + weight, top, colour);
    this.fill(left - weight, bottom, right + weight, bottom + weight, colour);
    this.fill(left - weight, top, left, bottom, colour);
    this.fill(right, top, right + weight, bottom, colour);
  }

  /** Runs paint with nothing drawn outside a box. */
  within({ left, top, right, bottom }: Box, paint: () => void): void {
    const { context } = this;
    context.save();
    context.beginPath();
    const [x, y] = [this.snap(left), this.snap(top)];
    context.rect(x, y, this.snap(right) - x, this.snap(bottom) - y);
    context.clip();
    paint();
    context.restore();
    this.#font = "";
  }

  #use({ size = 11, mono, bold }: Lettering): string {
    const font = `${bold ? "600 " : ""}${size}px ${mono ? this.#fonts.mono : this.#fonts.plain}`;
    if (font !== this.#font) this.context.font = this.#font = font;
    return font;
  }

  measure(text: string, lettering: Lettering = {}): number {
    // Every letter of the monospaced font is as wide as any other, so one measure serves.
    const [sample, count] = lettering.mono ? ["0", text.length] : [text, 1];
    const key = `${lettering.size}${lettering.mono}${lettering.bold}${sample}`;
    let width = this.#widths.get(key);
    if (width === undefined) {
      if (this.#widths.size > 2000) this.#widths.clear();
      this.#use(lettering);
      width = this.context.measureText(sample).width;
      this.#widths.set(key, width);
    }
    return width * count;
  }

  /** Writes text whose middle is at y. */
  text(text: string, x: number, y: number, lettering: Lettering = {}): void {
    const { colour = this.colours.text, align = "left", room } = lettering;
    let shown = text;
    if (room !== undefined) {
      const fits = Math.floor((text.length * room) / this.measure(text, lettering));
      if (fits < text.length && fits < 3) return;
      if (fits < text.length) shown = `${text.slice(0, fits - 1)}…`;
    }
    this.#use(lettering);
    this.context.fillStyle = colour;
    this.context.textAlign = align;
    this.context.fillText(shown, x, y + 0.5);
  }

  /** Draws a curved arrow, on a rim of the background so that it shows over any colour. */
  arrow(from: Point, bend: Point, to: Point, colour: string, weight = 2): void {
    const { context } = this;
    const angle = Math.atan2(to.y - bend.y, to.x - bend.x);
    const head = 3 + 2.5 * weight;
    const back = (turn: number, length: number): [number, number] => [
      to.x - length * Math.cos(angle + turn),
      to.y - length * Math.sin(angle + turn),
    ];
    const shaft = new Path2D();
    shaft.moveTo(from.x, from.y);
    shaft.quadraticCurveTo(bend.x, bend.y, ...back(0, head / 2));
    const ends = new Path2D();
    ends.moveTo(to.x, to.y);
    ends.lineTo(...back(0.45, head));
    ends.lineTo(...back(-0.45, head));
    ends.closePath();
    ends.moveTo(from.x, from.y);
    ends.arc(from.x, from.y, weight * 1.4, 0, 2 * Math.PI);
    context.lineJoin = "round";
    for (const [paint, rim] of [
      [this.colours.surface, weight],
      [colour, 0],
    ] as const) {
      context.strokeStyle = context.fillStyle = paint;
      context.lineWidth = weight + rim;
      context.stroke(shaft);
      context.lineWidth = rim || 0.1;
      context.stroke(ends);
      context.fill(ends);
    }
  }
}
