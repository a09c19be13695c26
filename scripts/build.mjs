// Usage: build.mjs [--cli-only] [--if-changed] [--prepare]. WAVEGATE_DIST chooses another output folder.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { parseArgs } from "node:util";
import { buildId, DIST, ROOT } from "./build-paths.mjs";

const STAMP = join(DIST, "build-id");

const flag = { type: "boolean" };
const { values: flags } = parseArgs({ options: { "cli-only": flag, "if-changed": flag, prepare: flag } });

/** npm runs `prepare` when it packs or installs this package, and also after a plain install in the checkout. */
function isInstallInCheckout() {
  const { npm_command: command, npm_config_global: isGlobal, INIT_CWD: startedIn = ROOT } = process.env;
  if (["pack", "publish", "link"].includes(command) || isGlobal === "true") return false;
  return (realpathSync(startedIn) + sep).startsWith(realpathSync(ROOT) + sep);
}

function installIfMissing() {
  const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  if (Object.keys(devDependencies).every((name) => existsSync(join(ROOT, "node_modules", name)))) return;
  console.error("Installing dependencies...");
  // A global install from Git passes its own flags on, and leaves the dev dependencies out.
  execSync("npm ci --global=false --include=dev --ignore-scripts --prefer-offline --dry-run=false --prefix .", {
    cwd: ROOT,
    stdio: ["ignore", process.stderr, "inherit"],
  });
}

async function main() {
  if (flags.prepare && isInstallInCheckout()) return;
  const id = buildId();
  if (flags["if-changed"] && existsSync(STAMP) && readFileSync(STAMP, "utf8") === id) return;
  installIfMissing();
  rmSync(STAMP, { force: true });
  const { buildCli } = await import("./build-cli.mjs");
  await buildCli(id);
  if (flags["cli-only"]) return;
  console.error("Building the dashboard...");
  const { buildWeb } = await import("./build-web.mjs");
  buildWeb();
  writeFileSync(STAMP, id);
}

await main().catch((error) => {
  console.error(`The build failed: ${error.message.split("\n")[0]}`);
  process.exitCode = 1;
});
