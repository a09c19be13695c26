import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { DIST, ROOT } from "./build-paths.mjs";

/** Next notes where it was built, which the server does not need and a package must not tell. */
function withoutBuildPaths(json) {
  return JSON.stringify(JSON.parse(json, (_, value) => (value === resolve(ROOT) ? "." : value)));
}

const COMPILED = "node_modules/next/dist/compiled";

/** Before Next reads a next.config, it checks that these files exist. A standalone build leaves them out. */
function copyConfigLoaderFiles(web) {
  // The webpack bundle itself is large, and is neither looked for nor loaded.
  const filter = (path) => basename(path) !== "bundle5.js";
  for (const path of [`${COMPILED}/webpack`, `${COMPILED}/@babel/runtime/package.json`])
    cpSync(join(ROOT, path), join(web, path), { recursive: true, dereference: true, filter });
}

/** The settings of next.config.ts that matter while serving. The root keeps Next from looking for a workspace. */
function servingConfig({ distDir, poweredByHeader, images }) {
  const settings = { distDir, poweredByHeader, images: { unoptimized: images.unoptimized } };
  return `import { fileURLToPath } from "node:url";

export default { ...${JSON.stringify(settings)}, outputFileTracingRoot: fileURLToPath(new URL(".", import.meta.url)) };
`;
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
  writeFileSync(settingsFile, settings);
  writeFileSync(join(web, "next.config.mjs"), servingConfig(JSON.parse(settings).config));
  copyConfigLoaderFiles(web);
}
