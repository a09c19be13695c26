import { readFileSync } from "node:fs";
import { run, say, which } from "./shell.mjs";

export function findChromium() {
  return process.env.CHROMIUM_PATH ?? which(["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]);
}

/** Only as root, as in a container: a test run never asks for a password. Ubuntu's package is a stub for a snap. */
function installFromDebian() {
  if (process.getuid?.() !== 0 || !which(["apt-get"])) return false;
  if (!/^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"))) return false;
  say("Installing Chromium from Debian");
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  const install = ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"];
  return run("apt-get", ["update", "-qq"], options) && run("apt-get", install, options);
}

export function provideChromium() {
  if (findChromium() || installFromDebian()) return console.log(`Using ${findChromium()}`);
  say("Installing Playwright's build of Chromium");
  if (!run("playwright", ["install", "chromium"]))
    throw new Error("Could not get Chromium. Put it on PATH, or set CHROMIUM_PATH.");
}
