import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DIST, ROOT } from "./build-paths.mjs";

/** Next notes where it was built, which the server does not need and a package must not tell. */
function withoutBuildPaths(json) {
  return JSON.stringify(JSON.parse(json, (_, value) => (value === resolve(ROOT) ? "." : value)));
}

export function buildWeb() {
  // Each output folder has its own Next folder, so that two builds can run at once.
  const suffix = DIST === join(ROOT, "dist") ? "" : `-${createHash("sha256").update(DIST).digest("hex").slice(0, 8)}`;
  const nextDir = `.next${suffix}`;
  execFileSync(process.execPath, [join(ROOT, "node_modules/next/dist/bin/next"), "build"], {
    cwd: ROOT,
    env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", WAVEGATE_NEXT_DIR: nextDir },
    // `npm pack` prints the tarball's name on standard output.
    stdio: ["ignore", process.stderr, "inherit"],
  });

  const web = join(DIST, "web");
  rmSync(web, { recursive: true, force: true });
  const copies = [
    [`${nextDir}/standalone`, "."],
    [`${nextDir}/static`, `${nextDir}/static`],
    ["public", "public"],
  ];
  // npm leaves symbolic links out of a package.
  for (const [from, to] of copies.filter(([path]) => existsSync(join(ROOT, path))))
    cpSync(join(ROOT, from), join(web, to), { recursive: true, dereference: true });
  // Next's own entry point would serve the pages without the access checks.
  rmSync(join(web, "server.js"));
  const settingsFile = join(web, nextDir, "required-server-files.json");
  const settings = withoutBuildPaths(readFileSync(settingsFile, "utf8"));
  for (const file of [settingsFile, join(web, "settings.json")]) writeFileSync(file, settings);
}
