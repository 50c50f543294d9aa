// Times the API under wasm on runs of a million instructions: going back, changing SM, and cancelling.
// Launch files or traces given as arguments are timed in place of the built-in kernel.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createSimulator } from "../../dist/warpline.js";
import { root } from "../../scripts/project.js";

const rotate = join(root, "core/testdata/rotate.launch.json");
const cases = process.argv.slice(2).map((path) => ({ path, gpu: "h100" }));
if (cases.length === 0) {
  const set = { "launch.grid": 1056, "launch.block": 256, "launch.args.rounds": 12 };
  cases.push({ path: rotate, gpu: "h100", set }, { path: rotate, gpu: "teaching", set });
}

/** The milliseconds that work takes, as CPU time of the whole process, which a busy machine leaves alone. */
async function time(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

async function summary(count, work) {
  const times = [];
  for (let i = 0; i < count; i++) times.push(await time(() => work(i)));
  times.sort((a, b) => a - b);
  return `median ${times[count >> 1]} ms, worst ${times.at(-1)} ms`;
}

function load(sim, { path, ...options }) {
  const names = readdirSync(dirname(path)).filter((name) => name === basename(path) || name.endsWith(".ptx"));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(dirname(path), name))]));
  return sim.load(files, { ...options, main: basename(path) });
}

const sim = await createSimulator();
for (const input of cases) {
  await load(sim, input);
  await sim.run(); // so that the engine has compiled what is hot
  let report;
  const run = await time(async () => {
    await load(sim, input);
    report = await sim.run();
  });
  const show = (cycle) => sim.seek(cycle).then(() => sim.report());
  const middle = report.cycles >> 1;
  console.log(`${basename(input.path)} on ${input.gpu}: ${report.warpInstructions} warp instructions in ${run} ms`);
  console.log("  jump:", await summary(20, (i) => show(Math.floor((((i * 7) % 20) + 0.9) * (report.cycles / 20)))));
  await show(middle);
  console.log("  step back:", await summary(100, (i) => show(middle - 1 - i)));
  console.log("  step on:", await summary(100, (i) => show(middle - 99 + i)));

  await load(sim, input);
  const controller = new AbortController();
  await new Promise((onProgress) => sim.run({ signal: controller.signal, onProgress }).then(onProgress, () => {}));
  controller.abort();
  console.log(`  first answer after a cancel: ${await time(() => sim.report())} ms`);
}
const rerun = () => load(sim, { path: rotate }).then(() => sim.run());
console.log("load and run a small kernel:", await summary(20, rerun));
console.log(`peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
sim.close();
