import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { DIST, ROOT } from "./build-paths.mjs";

/** Each runs as a thread, and keeps its name in the output folder. */
const WORKERS = [
  "server/features/history/archive-worker.ts",
  "server/http/threads/engine-worker.ts",
  "server/http/jobs/job-worker.ts",
  "server/sources/lua-checks/lua-worker.ts",
  "server/sources/cel-checks/cel-worker.ts",
];
const ENTRY_POINTS = {
  wavegate: "server/cli/main.ts",
  ...Object.fromEntries(WORKERS.map((file) => [basename(file, ".ts"), file])),
};
const COPIES = {
  "tokens.css": "app/tokens.css",
  "icon.svg": "public/icon.svg",
  "inter.woff2": "node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
  examples: "examples",
  "glue.wasm": "node_modules/wasmoon/dist/glue.wasm",
};

// Bundled CommonJS packages expect these three.
const BANNER = `import { createRequire as __createRequire } from "node:module";
import { fileURLToPath as __fileURLToPath } from "node:url";
const require = __createRequire(import.meta.url);
const __filename = __fileURLToPath(import.meta.url);
const __dirname = __fileURLToPath(new URL(".", import.meta.url));`;

export async function buildCli(id) {
  const { dependencies = {} } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: DIST,
    outExtension: { ".js": ".mjs" },
    chunkNames: "chunk-[hash]",
    bundle: true,
    // A command loads only the chunks that it imports, so `check` never pays for the server or the cluster client.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // Runtime dependencies are native, and cannot be bundled.
    external: Object.keys(dependencies),
    define: { WAVEGATE_BUILD: JSON.stringify(id) },
    banner: { js: BANNER },
    metafile: true,
    logLevel: "warning",
  });
  const written = new Set(Object.keys(metafile.outputs).map((path) => basename(path)));
  for (const name of readdirSync(DIST)) if (name.startsWith("chunk-") && !written.has(name)) rmSync(join(DIST, name));
  chmodSync(join(DIST, "wavegate.mjs"), 0o755);
  // The program tells by the name that it was started under whether it is kubectl's plugin.
  writeFileSync(join(DIST, "kubectl-wavegate.mjs"), '#!/usr/bin/env node\nimport "./wavegate.mjs";\n', { mode: 0o755 });
  for (const [name, from] of Object.entries(COPIES)) {
    rmSync(join(DIST, name), { recursive: true, force: true });
    cpSync(join(ROOT, from), join(DIST, name), { recursive: true });
  }
}
