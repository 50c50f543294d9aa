import assert from "node:assert/strict";
import { test } from "node:test";
import { between, panned, roundStep, windowFor, zoomed } from "./range.ts";

test("a zoom keeps its cycle in place, and stops at the whole run and at a few cycles", () => {
  assert.deepEqual(zoomed({ from: 100, to: 500 }, 2, 200, 1000), { from: 150, to: 350 });
  assert.deepEqual(zoomed({ from: 100, to: 500 }, 0.01, 200, 1000), { from: 0, to: 1000 });
  assert.deepEqual(zoomed({ from: 100, to: 500 }, 1e6, 200, 1000), { from: 199, to: 203 });
  assert.deepEqual(panned({ from: 100, to: 500 }, 900, 1000), { from: 600, to: 1000 });
});

test("a glide keeps the same cycle in place", () => {
  assert.deepEqual(between({ from: 100, to: 500 }, { from: 175, to: 275 }, 0.5), { from: 150, to: 350 });
});

test("ticks are round", () => {
  assert.deepEqual([0.2, 1.5, 2, 3, 51, 1e6].map(roundStep), [1, 2, 2, 5, 100, 1e6]);
});

test("a window covers its range with no more columns than twice the pixels, and outlasts a small pan", () => {
  for (let width = 4; width < 1e9; width *= 3) {
    const range = { from: 7.3 * width, to: 8.3 * width };
    const { from, to, columns } = windowFor(range, 900, 1e10);
    assert.ok(from <= range.from && to >= range.to && columns <= 1800, `${width}`);
  }
  assert.deepEqual(windowFor({ from: 1000, to: 1500 }, 900, 1e4), windowFor({ from: 1010, to: 1510 }, 900, 1e4));
});
