// Finds the browsers that the tests drive.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** @param {string[]} names */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** The Chromium named by $CHROMIUM, or one on PATH, or the one that Playwright installed. */
export function findChromium() {
  const candidates = [
    process.env.CHROMIUM,
    onPath("chromium", "chromium-browser", "google-chrome"),
    chromium.executablePath(),
  ];
  return candidates.find((path) => path && existsSync(path));
}
