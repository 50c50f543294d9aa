// Warp instructions a second on the large reference kernels, and how near reading a trace is to its floor.
// It needs the reference cases in ../shared, and xz to unpack them.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createSimulator } from "../../dist/warpline.js";
import { root, run } from "../../scripts/project.js";

const shared = join(root, "../shared");
if (!existsSync(shared)) {
  console.log("speed: skipped, since ../shared is not there");
  process.exit(0);
}
const kernels = join(shared, "reference/kernels");
console.log(run(join(shared, "check"), ["speed", kernels]).split("\n").at(-1));

const unpack = (path) => execFileSync("xz", ["-dc", path], { maxBuffer: 1 << 30 });

/** Times the site's own build on the same kernels, as the page runs them: compiled once, with checkpoints. */
async function timeSiteBuild() {
  const sim = await createSimulator();
  const logs = { trace: [], ptx: [] };
  for (const name of readdirSync(kernels, { recursive: true }).filter((name) => name.endsWith(".expect.json"))) {
    const beside = (ending) => join(kernels, name.replace("expect.json", ending));
    const instructions = JSON.parse(readFileSync(beside("expect.json"), "utf8")).traceWarpInstructions;
    if (!(instructions >= 350_000)) continue;
    const launch = beside("launch.json");
    const program = join(dirname(launch), JSON.parse(readFileSync(launch, "utf8")).program);
    const inputs = {
      trace: { "kernel-1.traceg": unpack(beside("traceg.xz")) },
      ptx: Object.fromEntries([launch, program].map((path) => [basename(path), readFileSync(path)])),
    };
    for (const [kind, files] of Object.entries(inputs)) {
      const start = performance.now();
      await sim.load(files, { gpu: "h100" });
      await sim.run();
      logs[kind].push(Math.log(instructions / (performance.now() - start) / 1000));
    }
  }
  sim.close();
  const mean = (values) => Math.exp(values.reduce((sum, value) => sum + value) / values.length).toFixed(3);
  console.log(`the site's build, with checkpoints: trace ${mean(logs.trace)}; ptx ${mean(logs.ptx)}`);
}
await timeSiteBuild();

const scratch = mkdtempSync(join(tmpdir(), "warpline-"));
try {
  const packed = join(kernels, "matmul/matmul_tiled.large.traceg.xz");
  const plain = join(scratch, "matmul_tiled.traceg");
  writeFileSync(plain, unpack(packed));
  const program = join(scratch, "warpline");
  run("go", ["build", "-o", program, "./cmd/warpline"]);

  for (const [form, file] of Object.entries({ plain, xz: packed })) {
    const printed = run("go", ["test", "./isa/sass", "-run", "^$", "-bench", "Split|Replay"], {
      env: { ...process.env, TRACE: file },
    });
    const [split, read] = [...printed.matchAll(/([\d.]+) ns\/line/g)].map((match) => Math.round(match[1]));
    const whole = Array.from({ length: 5 }, () => {
      const start = performance.now();
      const { warpInstructions } = JSON.parse(run(program, ["run", file, "--json"]));
      return Math.round(((performance.now() - start) * 1e6) / warpInstructions);
    }).sort((a, b) => a - b)[2];
    console.log(`matmul_tiled, ${form}, ns a line: ${split} split into lines, ${read} read, ${whole} read and timed`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
