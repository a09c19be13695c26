import { readFileSync } from "node:fs";
import { run, say, which } from "./shell.mjs";

/** Only as root, as in a container: a test run never asks for a password. Not on Ubuntu, whose Chromium is a snap. */
export function installFromDebian(packages, path) {
  const apt = which(["apt-get"], path);
  if (!apt || process.getuid?.() !== 0 || !/^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"))) return false;
  say(`Installing ${packages.join(" and ")} from Debian`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  const install = ["install", "-y", "-qq", "--no-install-recommends", ...packages];
  return run(apt, ["update", "-qq"], options) && run(apt, install, options);
}
