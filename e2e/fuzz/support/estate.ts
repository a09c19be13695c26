import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadAllYaml } from "@/lib/base/yaml/documents";
import { DEMO_REPOSITORY_URL } from "@/server/features/demo/objects/application";
import { demoObjects, fluxDemoObjects } from "@/server/features/demo/script";
import { loadEstates } from "@/server/engine/load-estates";
import { packageFile } from "@/server/base/package-file";
import { writeFiles } from "@/e2e/support/render/repository";

const NOW = Date.parse("2026-03-02T12:00:00Z");
const ELAPSED = 200_000;

function filesOf(example) {
  const folder = packageFile(`examples/${example}`);
  const files = readdirSync(folder, { recursive: true }).filter(
    (file) => file.endsWith(".yaml") && file !== "wavegate.yaml",
  );
  return Object.fromEntries(files.sort().map((file) => [file, loadAllYaml(readFileSync(join(folder, file), "utf8"))]));
}

/** The two demos, at a moment when much is wrong, as plain data. */
export const DEMOS = {
  "Argo CD": () => ({ files: filesOf("demo"), live: demoObjects(NOW - ELAPSED, ELAPSED) }),
  Flux: () => ({ files: filesOf("flux-demo"), live: fluxDemoObjects(NOW - ELAPSED, ELAPSED) }),
};

/** Reads a demo as `check` would, from files in `folder`. */
export function readEstates(folder, { files, live }) {
  const [repo, snapshot, cacheDir] = ["repo", "dump.json", "cache"].map((name) => join(folder, name));
  const asText = (documents) => documents.map((document) => JSON.stringify(document)).join("\n---\n");
  writeFiles(repo, Object.fromEntries(Object.entries(files).map(([file, documents]) => [file, asText(documents)])));
  writeFileSync(snapshot, JSON.stringify({ apiVersion: "v1", kind: "List", items: live }));
  return loadEstates({ repo, repos: { [DEMO_REPOSITORY_URL]: repo }, snapshot, cacheDir, now: NOW, offline: true });
}
