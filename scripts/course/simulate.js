// Runs a lesson's launches, and remembers their figures between builds. It uses the command line, which gives the
// same results as the page in a fraction of the time.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join, parse, resolve } from "node:path";
import { root, run as runProgram } from "../project.js";
import { namedBy, programFile, readIn, wordsIn } from "./runs.js";

/**
 * @typedef {Record<string, number>} Figures numbers by their paths in a report, the GPU's under "gpu.", and the
 * sums of buffers under "sum."
 */

export const commandLine = join(root, ".tools", process.platform === "win32" ? "warpline.exe" : "warpline");

/** @param {(string | Uint8Array)[]} parts */
function digest(parts) {
  return parts.reduce((hash, part) => hash.update(part).update("\0"), createHash("sha256")).digest("hex");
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
  const name = digest([readFileSync(commandLine), readFileSync(new URL(import.meta.url))]);
  mkdirSync(join(caches, name), { recursive: true });
  for (const other of readdirSync(caches)) if (other !== name) rmSync(join(caches, other), { recursive: true });
  return join(caches, name);
}

/** Returns what a command printed, or throws what it complained of. @param {string} cwd @param {string[]} args */
function warpline(cwd, args) {
  try {
    return execFileSync(commandLine, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  } catch (error) {
    const { stderr, message } = /** @type {Error & { stderr?: string }} */ (error);
    throw new Error(/^warpline: (.*)/m.exec(stderr ?? "")?.[1] ?? message);
  }
}

/** @param {string} folder @param {string} gpu @param {string[]} settings */
function gpuFigures(folder, gpu, settings) {
  const table = warpline(folder, ["gpus", gpu, "--keys"]).split("\n");
  const pairs = [...table.map(wordsIn), ...settings.map((setting) => setting.split("="))];
  return pairs.map(([key, value]) => [`gpu.${key}`, Number(value)]).filter(([, value]) => !Number.isNaN(value));
}

/** @type {Record<string, { new (bytes: ArrayBuffer): Iterable<number> }>} */
const arrays = { s32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array };

/**
 * The sum of each small buffer that a launch file names, with which a lesson can claim that a result is right.
 * @param {string} launchFile @param {string} dumps
 */
function sums(launchFile, dumps) {
  if (extname(launchFile) !== ".json") return [];
  const launch = JSON.parse(new TextDecoder().decode(readFileSync(launchFile)));
  /** @type {{ name?: string, type: string }[]} */
  const args = (launch.launches ?? [launch]).flatMap((/** @type {{ args?: unknown[] }} */ one) => one.args ?? []);
  const dumped = readdirSync(dumps);
  return args
    .filter(({ name, type }) => type in arrays && dumped.includes(`${name}.bin`))
    .map(({ name, type }) => ({ name, type, bytes: readFileSync(join(dumps, `${name}.bin`)) }))
    .filter(({ bytes }) => bytes.length <= 1 << 20)
    .map(({ name, type, bytes }) => {
      const values = new arrays[type](new Uint8Array(bytes).buffer);
      return [`sum.${name}`, [...values].reduce((sum, value) => sum + value, 0)];
    });
}

/**
 * Runs among copies of just the files that the page would fetch, so that one which it would lack is missed here too.
 * @param {string} original the lesson's folder
 * @param {Record<string, string | Uint8Array>} files
 * @param {import("./runs.js").Run} run
 * @returns {Figures}
 */
function simulate(original, files, { src, gpu, set, recorded }) {
  const scratch = mkdtempSync(join(tmpdir(), "warpline-lesson-"));
  const copyOf = (/** @type {string} */ name) =>
    join(scratch, resolve(original, name).slice(parse(resolve(original)).root.length));
  try {
    const [folder, dumps, [main], settings] = [copyOf("."), join(scratch, ".buffers"), wordsIn(src), wordsIn(set)];
    mkdirSync(folder, { recursive: true });
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(copyOf(name)), { recursive: true });
      writeFileSync(copyOf(name), contents);
    }
    // A recorded launch may fill a GPU, and is there for its cycles.
    const dump = recorded ? [] : [`--dump=${dumps}`];
    const flags = ["--json", `--gpu=${gpu}`, ...dump, ...settings.map((setting) => `--set=${setting}`)];
    const report = JSON.parse(warpline(folder, ["run", ...flags, "--", main]));
    return Object.fromEntries([
      ...numbersIn(report),
      ...gpuFigures(folder, gpu || report.gpu, settings),
      ...(recorded ? [] : sums(copyOf(main), dumps)),
    ]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** Builds the command line, and returns a function that gives a run's figures. */
export function simulator() {
  runProgram("go", ["build", "-buildvcs=false", "-o", commandLine, "./cmd/warpline"]);
  const cache = cacheFolder();
  /** @param {string} folder @param {import("./runs.js").Run} run @returns {Figures} */
  return (folder, run) => {
    const names = wordsIn(run.src).flatMap((name) => [name, ...namedBy(folder, name)]);
    if (run.gpu.endsWith(".toml")) names.push(run.gpu);
    /** @type {Record<string, string | Uint8Array>} */
    const files = Object.fromEntries(names.map((name) => [name, readIn(folder, name)]));
    if (run.program !== undefined) files[programFile(folder, run)] = run.program;

    const kept = join(cache, digest([run.gpu, run.set, String(!run.recorded), ...Object.entries(files).flat()]));
    try {
      return JSON.parse(readFileSync(kept, "utf8"));
    } catch {
      const figures = simulate(folder, files, run);
      writeFileSync(kept, JSON.stringify(figures));
      return figures;
    }
  };
}
