import { installFromDebian } from "./debian.mjs";
import { run, say, which } from "./shell.mjs";

export function findChromium() {
  return process.env.CHROMIUM_PATH ?? which(["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]);
}

export function provideChromium() {
  if (findChromium() || installFromDebian(["chromium", "fonts-liberation"]))
    return console.log(`Using ${findChromium()}`);
  say("Installing Playwright's build of Chromium");
  if (!run("playwright", ["install", "chromium"]))
    throw new Error("Could not get Chromium. Put it on PATH, or set CHROMIUM_PATH.");
}
