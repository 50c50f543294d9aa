// Installs Chromium for the tests, unless there is one.
import { findChromium, onPath } from "./browsers.js";
import { run } from "./project.js";

if (!findChromium()) {
  console.log("Installing Chromium for the browser tests");
  if (onPath("apt-get") && process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    run("apt-get", ["update"], { stdio: "inherit" });
    run("apt-get", ["install", "-y", "--no-install-recommends", "chromium"], { stdio: "inherit", env });
  } else {
    run("npx", ["playwright-core", "install", "chromium"], { stdio: "inherit" });
  }
}
