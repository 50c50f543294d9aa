import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/project.js";
import { useBrowser } from "../support/browser.js";

const harness = useBrowser();
const trace = [...readFileSync(join(root, "core/testdata/vector_add.traceg.xz"))];

test("simulators share one download and one worker, and read Blobs", async (t) => {
  const page = await harness.openHTML(t, "");
  const cycles = await page.evaluate(async (trace) => {
    const { createSimulator } = await import("./warpline.js");
    const run = async () => {
      const sim = await createSimulator();
      await sim.loadTrace(new Blob([new Uint8Array(trace)]));
      return (await sim.run()).cycles;
    };
    return Promise.all([run(), run(), run()]);
  }, trace);
  assert.ok(cycles[0] > 0);
  assert.equal(new Set(cycles).size, 1);
  assert.equal(page.requests.filter((url) => url.endsWith(".wasm")).length, 1);
  assert.equal(page.workers().length, 1);
});

test("a worker's death is reported, and the simulation goes on in a new one", async (t) => {
  const page = await harness.openHTML(t, "");
  const before = await page.evaluate(async (trace) => {
    const { createSimulator } = await import("./warpline.js");
    globalThis.sim = await createSimulator();
    await sim.loadTrace(new Uint8Array(trace));
    await sim.step(500);
    return sim.report();
  }, trace);
  await page.workers()[0].evaluate(() => {
    globalThis.warplineHost.result = () =>
      setTimeout(() => {
        throw new Error("a test ended it");
      });
  });
  const [code, after] = await page.evaluate(async () => [
    await sim.report().catch((error) => error.code),
    await sim.report(),
  ]);
  assert.equal(code, "crash");
  assert.deepEqual(after, before);
  assert.equal(page.requests.filter((url) => url.endsWith(".wasm")).length, 1);
  page.errors = page.errors.filter((error) => !error.includes("a test ended it"));
});
