// Runs a lesson's launches in the very simulator that its readers get, and remembers the figures between builds.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dist, root } from "../project.js";
import { namedBy, programFile, readIn, wordsIn } from "./runs.js";

/** @typedef {Record<string, number>} Figures numbers by their paths in a report, the GPU's under "gpu.", and buffers' under "sum." */

/** @param {(string | Uint8Array)[]} parts */
function digest(parts) {
  return parts
    .reduce((hash, part) => hash.update(part).update("\0"), createHash("sha256"))
    .digest("hex")
    .slice(0, 32);
}

/** @param {unknown} value @param {string} path @returns {[string, number][]} */
export function numbersIn(value, path = "") {
  if (typeof value === "number") return [[path, value]];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => numbersIn(item, path ? `${path}.${key}` : key));
}

/** The folder of what this build of the simulator has answered. Those of other builds are dropped. */
function cacheFolder() {
  const caches = join(root, ".tools/lesson-figures");
  const name = digest([readFileSync(join(dist, "warpline.wasm")), readFileSync(new URL(import.meta.url))]);
  mkdirSync(join(caches, name), { recursive: true });
  for (const other of readdirSync(caches)) if (other !== name) rmSync(join(caches, other), { recursive: true });
  return join(caches, name);
}

/** @type {Record<string, { new (bytes: ArrayBuffer): Iterable<number> }>} */
const arrays = { s32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };

/**
 * The sum of each small buffer, with which a lesson can claim that a result is right or wrong.
 * @param {import("../../ui/api/index.ts").Simulator} sim
 * @param {readonly { name: string, type: string, bytes: number }[]} buffers
 */
function sums(sim, buffers) {
  const small = buffers.filter(({ type, bytes }) => type in arrays && bytes <= 1 << 16);
  return Promise.all(
    small.map(async ({ name, type }) => {
      const values = new arrays[type]((await sim.buffer(name)).slice().buffer);
      return [`sum.${name}`, [...values].reduce((sum, value) => sum + value, 0)];
    }),
  );
}

/** @param {Record<string, string | Uint8Array>} files @param {import("../../ui/api/index.ts").LoadOptions} options */
async function simulate(files, options) {
  /** @type {typeof import("../../ui/api/index.ts")} */
  const { createSimulator } = await import(pathToFileURL(join(dist, "warpline.js")).href);
  const sim = await createSimulator();
  try {
    const { buffers } = await sim.load(files, options);
    const report = await sim.run();
    const set = Object.fromEntries(Object.entries(options.set ?? {}).filter(([key]) => !key.startsWith("launch.")));
    const { parameters } = await sim.gpu({ gpu: options.gpu ?? report.gpu, gpuFile: options.gpuFile, set });
    const ofGPU = parameters
      .map(({ key, value }) => [`gpu.${key}`, Number(value)])
      .filter(([, value]) => !Number.isNaN(value));
    return Object.fromEntries([...numbersIn(report), ...ofGPU, ...(await sums(sim, buffers))]);
  } finally {
    sim.close();
  }
}

/** Returns a function that gives a run's figures. It needs the simulator in dist/. */
export function simulator() {
  const cache = cacheFolder();
  /** @param {string} folder @param {import("./runs.js").Run} run @returns {Promise<Figures>} */
  return async (folder, run) => {
    const names = wordsIn(run.src).flatMap((name) => [name, ...namedBy(folder, name)]);
    /** @type {Record<string, string | Uint8Array>} */
    const files = Object.fromEntries(names.map((name) => [name, readIn(folder, name)]));
    if (run.program !== undefined) files[programFile(folder, run)] = run.program;
    const gpu = run.gpu.endsWith(".toml")
      ? { gpuFile: String(readIn(folder, run.gpu)) }
      : { gpu: run.gpu || undefined };
    const options = {
      main: names[0],
      ...gpu,
      set: Object.fromEntries(wordsIn(run.set).map((pair) => pair.split("="))),
    };

    const kept = join(cache, digest([JSON.stringify(options), ...Object.entries(files).flat()]));
    try {
      return JSON.parse(readFileSync(kept, "utf8"));
    } catch {
      const figures = await simulate(files, options);
      writeFileSync(kept, JSON.stringify(figures));
      return figures;
    }
  };
}
