import assert from "node:assert/strict";
import { test } from "node:test";
import { channels, inkOn, partlyActive, states } from "./states.ts";
import { inWordsOf } from "./words.ts";

/** How linear RGB looks with each kind of colour blindness: Machado, Oliveira and Fernandes, 2009. */
const visions = {
  usual: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  protan: [0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998],
  deutan: [0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.01182, 0.04294, 0.968881],
  tritan: [1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.3039],
};

const toXYZ = [0.4339, 0.3762, 0.1899, 0.2126, 0.7152, 0.0722, 0.0177, 0.1095, 0.8728];

const times = (matrix: number[], [a, b, c]: number[]) =>
  [0, 3, 6].map((row) => Math.min(1, Math.max(0, matrix[row] * a + matrix[row + 1] * b + matrix[row + 2] * c)));

const linear = (colour: string) =>
  channels(colour).map((value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4));

function lab(colour: string, vision: number[]): number[] {
  const [x, y, z] = times(toXYZ, times(vision, linear(colour))).map((t) =>
    t > 0.008856 ? Math.cbrt(t) : 7.787 * t + 16 / 116,
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const swatches = [...states, partlyActive];

test("any two states differ clearly, with each kind of colour blindness", () => {
  for (const theme of ["light", "dark"] as const) {
    for (const [name, vision] of Object.entries(visions)) {
      const seen = swatches.map((swatch) => lab(swatch[theme], vision));
      for (const [i, one] of seen.entries()) {
        for (const [j, other] of seen.slice(0, i).entries()) {
          const distance = Math.hypot(...one.map((value, axis) => value - other[axis]));
          assert.ok(
            distance > 13,
            `${theme}, ${name}: ${swatches[i].label} and ${swatches[j].label} are ${distance} apart`,
          );
        }
      }
    }
  }
});

test("words on a state have a contrast of 4.5", () => {
  for (const colour of swatches.flatMap(({ light, dark }) => [light, dark])) {
    const [a, b] = [colour, inkOn(colour)].map((each) => times(toXYZ, linear(each))[1] + 0.05);
    assert.ok(Math.max(a / b, b / a) >= 4.5, colour);
  }
});

test("HSAIL gets AMD's words", () => {
  const text = "Warp 3 of a block waits for shared memory; the SM's other warps go on in Warpline.";
  assert.equal(inWordsOf("ptx", text), text);
  assert.equal(
    inWordsOf("hsail", text),
    "Wavefront 3 of a work-group waits for LDS; the CU's other wavefronts go on in Warpline.",
  );
});
