// Turns each ui/**/*.test.ts into JavaScript that Node can run.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundleForNode } from "./bundle.js";
import { root } from "./project.js";

const folder = join(root, ".tools/unit");
const tests = readdirSync(join(root, "ui"), { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".test.ts"),
);
rmSync(folder, { recursive: true, force: true });
await bundleForNode(
  Object.fromEntries(tests.map((path) => [path.slice(0, -3).replace(/[/\\]/g, "-"), join("ui", path)])),
  folder,
);
