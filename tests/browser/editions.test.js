// The main page starts on the small build of the WebAssembly, and moves to the whole one when it must.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { dist } from "../../scripts/project.js";
import { openFiles, settled, useBrowser } from "../support/browser.js";

const harness = useBrowser();
const wasmOf = (page) => page.requests.filter((url) => url.endsWith(".wasm")).map((url) => basename(url));

test("a first visit fetches at most 3 MB gzipped, and a trace then brings the whole build", async (t) => {
  const page = await harness.open(t);
  assert.equal((await settled(page)).isa, "ptx");
  assert.deepEqual(wasmOf(page), ["warpline-small.wasm"]);
  const files = page.requests.filter((url) => url.startsWith(harness.site.url));
  const sizes = files.map(
    (url) => gzipSync(readFileSync(join(dist, url.slice(harness.site.url.length) || "index.html"))).length,
  );
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes`);
  assert.ok(total <= 3_000_000, `${total} bytes`);

  assert.equal((await openFiles(page, [join(dist, "examples/traces/reduction.traceg.xz")])).isa, "sass");
  assert.deepEqual(wasmOf(page), ["warpline-small.wasm", "warpline.wasm"]);
});

test("a mangled name is shown demangled, though the small build cannot do that", async (t) => {
  const page = await harness.open(t);
  await settled(page);
  const ptx = ".version 8.0\n.target sm_80\n.address_size 64\n.entry _ZN2ns4idleEv() { ret; }\n";
  assert.equal((await openFiles(page, { "idle.ptx": ptx })).kernels[0].displayName, "ns::idle");
});
