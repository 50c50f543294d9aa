// Builds the site into dist/. With --package, it also writes the npm package's type declarations.
// With --course=FOLDER, that folder's lessons and assignments take the place of ours.
// WARPLINE_NO_COURSE=1 leaves ours unrendered, which saves some seconds after a change to the simulator.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { buildCourse } from "./course/course.js";
import { directJumps } from "./direct-jumps.js";
import { joinData } from "./join-data.js";
import { licenses } from "./licenses.js";
import { dist, root, run, wasmEnvironment } from "./project.js";

/** The two builds of the WebAssembly, with their tags. See internal/edition. */
const editions = { "warpline.wasm": "", "warpline-small.wasm": "small" };

/** Empties dist/ but for the wasm, which Go links again only if it is out of date. */
function clean() {
  mkdirSync(dist, { recursive: true });
  for (const name of readdirSync(dist)) {
    if (!(name in editions)) rmSync(join(dist, name), { recursive: true });
  }
}

/** Packages that run only while loading or reporting. Inlining in them would add a tenth to the download. */
const cold = `
  encoding/json fmt os reflect time github.com/BurntSushi/toml github.com/ianlancetaylor/demangle
  warpline/isa/cuda/... warpline/isa/hsail/... warpline/isa/ptx/internal/syntax warpline/isa/ptx/internal/ptxas
  warpline/core warpline/core/internal/export warpline/core/internal/launch
  warpline/core/internal/assignment warpline/core/internal/findings warpline/core/internal/gpu`
  .trim()
  .split(/\s+/);

function compileGo() {
  const flags = ["-trimpath", "-buildvcs=false", "-ldflags=-s -w", ...cold.map((name) => `-gcflags=${name}=-l`)];
  for (const [name, tags] of Object.entries(editions)) {
    run("go", ["build", ...flags, `-tags=${tags}`, "-o", join(dist, name), "./wasm"], { env: wasmEnvironment });
    writeFileSync(join(dist, name), directJumps(joinData(readFileSync(join(dist, name)))));
  }
}

/** Declares the API and the element, and none of the page's insides. */
function declareTypes() {
  run("node", ["node_modules/typescript/bin/tsc", "-p", "tsconfig.package.json"], { stdio: "inherit" });
  const entry = 'export * from "./api/index.js";\nexport type * from "./element-types.js";\n';
  writeFileSync(join(dist, "types/index.d.ts"), entry);
}

clean();
compileGo();
const bundled = await bundle({
  warpline: "ui/index.ts",
  "warpline-editor": "ui/editor/index.ts",
  course: "ui/course/lesson.ts",
});
cpSync(join(root, "public"), dist, { recursive: true });
cpSync(join(root, "index.html"), join(dist, "index.html"));
writeFileSync(join(dist, "licenses.txt"), licenses(bundled));
const course = process.argv.find((argument) => argument.startsWith("--course="))?.slice("--course=".length);
if (course || !process.env.WARPLINE_NO_COURSE) buildCourse(course);
if (process.argv.includes("--package")) declareTypes();
