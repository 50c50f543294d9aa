// Turns a mouse, a finger or two, and the wheel into taps, drags and zooms.
import type { Point } from "./pen.ts";

export interface GestureTarget {
  /** Whether a plain wheel is ours. Inside somebody's page it scrolls that page. */
  ownsWheel(): boolean;
  hover(at: Point | undefined): void;
  tap(at: Point, touch: boolean): void;
  /** A drag that began at start has moved by some pixels, and is now at another point. */
  drag(start: Point, by: Point, at: Point): void;
  zoom(factor: number, about: Point): void;
  /** The wheel turned, by some pixels. */
  roll(by: Point, at: Point): void;
}

/** A press that moves no further than this is a tap. */
const slack = 5;

const pixelsPerLine = 16;

/** Listens to an element for as long as it lives. */
export function followGestures(element: HTMLElement, target: GestureTarget): void {
  const pressed = new Map<number, Point>();
  let start: Point = { x: 0, y: 0 };
  let dragging = false;

  const locate = (event: MouseEvent): Point => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  const pinch = (still: Point, before: Point, now: Point) => {
    const apart = (point: Point) => Math.max(Math.hypot(point.x - still.x, point.y - still.y), 10);
    const middle = { x: (still.x + now.x) / 2, y: (still.y + now.y) / 2 };
    target.drag(middle, { x: (now.x - before.x) / 2, y: (now.y - before.y) / 2 }, middle);
    target.zoom(apart(now) / apart(before), middle);
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    start = locate(event);
    pressed.set(event.pointerId, start);
    dragging = pressed.size > 1;
  });

  element.addEventListener("pointermove", (event) => {
    const [before, now] = [pressed.get(event.pointerId), locate(event)];
    if (!before) return target.hover(event.pointerType === "touch" ? undefined : now);
    dragging ||= Math.hypot(now.x - start.x, now.y - start.y) > slack;
    if (!dragging) return;
    pressed.set(event.pointerId, now);
    target.hover(undefined);
    const other = [...pressed].find(([id]) => id !== event.pointerId);
    if (other) pinch(other[1], before, now);
    else target.drag(start, { x: now.x - before.x, y: now.y - before.y }, now);
  });

  element.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && !dragging) target.tap(start, event.pointerType === "touch");
  });
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", () => target.hover(undefined));

  element.addEventListener(
    "wheel",
    (event) => {
      const zooms = event.ctrlKey || event.metaKey;
      if (!zooms && !target.ownsWheel()) return;
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : pixelsPerLine;
      const [x, y] = [event.deltaX * unit, event.deltaY * unit];
      // A pinch on a touchpad arrives as many small turns with Ctrl held; a mouse's notch is a large one.
      if (zooms) target.zoom(Math.exp(-Math.max(-40, Math.min(y, 40)) / 100), locate(event));
      else target.roll(event.shiftKey && x === 0 ? { x: y, y: 0 } : { x, y }, locate(event));
    },
    { passive: false },
  );
}
