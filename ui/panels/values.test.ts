import assert from "node:assert/strict";
import { test } from "node:test";
import { abridged, formatFor, written } from "./values.ts";

test("bits are written in each format", () => {
  for (const [value, bits, format, text] of [
    [0x3dcccccdn, 32, "float", "0.1"],
    [0x3f800001n, 32, "float", "1.0000001"],
    [0x80000000n, 32, "float", "-0"],
    [0xff800000n, 32, "float", "-inf"],
    [0x7fffffffn, 32, "float", "NaN"],
    [0x400921fb54442d18n, 64, "float", "3.141592653589793"],
    [0xc0003c00n, 32, "half", "1, -2"],
    [0x7bffn, 16, "half", "65500"],
    [0x2e66n, 16, "half", "0.1"],
    [0xffffffffffffffffn, 32, "integer", "-1"],
    [0xffffffffffffffffn, 32, "unsigned", "4294967295"],
    [0xffffffffffffffffn, 64, "unsigned", "18446744073709551615"],
    [0x21n, 32, "hex", "0x00000021"],
    [1n, 1, "float", "1"],
  ] as const) {
    assert.equal(written(value, bits, format), text);
  }
});

test("untyped bits are shown as what they seem to be", () => {
  assert.equal(formatFor("b32", 32, [0n, 0x3f000000n, 0xc2280000n]), "float");
  assert.equal(formatFor("b32", 32, [0n, 7n, 0xffffffffn]), "integer");
  assert.equal(formatFor("b64", 64, [0x7f0000001000n]), "hex");
  assert.equal(formatFor("b64", 64, [128n]), "integer");
  assert.equal(formatFor("u32", 32, [0x3f000000n]), "unsigned");
  assert.equal(formatFor("f32", 32, [1n]), "float");
});

test("addresses lose the digits that they share", () => {
  assert.deepEqual(abridged(["0x7f0000001000", "0x7f0000001f80", "0x0"]), ["0x7f0000001000", "…f80", "0x0"]);
  assert.deepEqual(abridged(["0x00000021", "0x00000022"]), ["0x00000021", "0x00000022"]);
});
