// Builds the site into dist/. With --package, it also writes the npm package's type declarations.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { dist, root, run } from "./project.js";

const wasm = "warpline.wasm";

/** Empties dist/ but for the wasm, which Go links again only if it is out of date. */
function clean() {
  mkdirSync(dist, { recursive: true });
  for (const name of readdirSync(dist)) {
    if (name !== wasm) rmSync(join(dist, name), { recursive: true });
  }
}

function compileGo() {
  const flags = ["-trimpath", "-buildvcs=false", "-ldflags=-s -w"];
  run("go", ["build", ...flags, "-o", join(dist, wasm), "./wasm"], {
    env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
  });
}

clean();
if (existsSync(join(root, "wasm"))) compileGo();
await bundle({ warpline: "ui/index.ts", "warpline-editor": "ui/editor/index.ts" });
cpSync(join(root, "public"), dist, { recursive: true });
cpSync(join(root, "index.html"), join(dist, "index.html"));
