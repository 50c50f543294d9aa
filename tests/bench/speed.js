// Warp instructions a second on the large reference kernels, and how near reading a trace is to its floor.
// It needs the reference cases in ../shared, and xz to unpack one of them.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root, run } from "../../scripts/project.js";

const shared = join(root, "../shared");
if (!existsSync(shared)) {
  console.log("speed: skipped, since ../shared is not there");
  process.exit(0);
}
const kernels = join(shared, "reference/kernels");
console.log(run(join(shared, "check"), ["speed", kernels]).split("\n").at(-1));

const scratch = mkdtempSync(join(tmpdir(), "warpline-"));
try {
  const packed = join(kernels, "matmul/matmul_tiled.large.traceg.xz");
  const plain = join(scratch, "matmul_tiled.traceg");
  writeFileSync(plain, execFileSync("xz", ["-dc", packed], { maxBuffer: 1 << 30 }));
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
