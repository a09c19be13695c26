import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { createRenderer } from "@/server/sources/render/renderer";

const UNITS = 200;
const RESOURCES_PER_UNIT = 10;
const ROUNDS = 3;
const REPOSITORY = "https://git.example.com/platform/estate.git";

const isChart = (unit: number) => unit % 2 === 0;

function write(folder: string, path: string, text: string): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

function configMaps(name: string, value: string): string {
  const one = (index: number) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}-${index}\ndata:\n  value: ${value}\n`;
  return Array.from({ length: RESOURCES_PER_UNIT }, (_, index) => one(index)).join("---\n");
}

/** Half the units are charts and half are overlays on a base. No two have the same input. */
function writeUnit(folder: string, unit: number): void {
  const name = `unit-${unit}`;
  const spec = {
    source: { repoURL: REPOSITORY, path: `units/${name}` },
    destination: { name: "in-cluster", namespace: name },
  };
  const application = { apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: { name }, spec };
  write(folder, `apps/${name}.json`, JSON.stringify(application));
  if (isChart(unit)) {
    write(folder, `units/${name}/Chart.yaml`, `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`);
    write(folder, `units/${name}/values.yaml`, `value: ${name}\n`);
    write(folder, `units/${name}/templates/all.yaml`, configMaps("{{ .Release.Name }}", "{{ .Values.value | quote }}"));
  } else {
    write(folder, `units/${name}/kustomization.yaml`, `namespace: ${name}\nresources:\n  - ../../bases/${name}\n`);
    write(folder, `bases/${name}/kustomization.yaml`, "resources:\n  - all.yaml\n");
    write(folder, `bases/${name}/all.yaml`, configMaps(name, name));
  }
}

function callOneAfterAnother(folder: string): void {
  for (let unit = 0; unit < UNITS; unit++) {
    const path = join(folder, `units/unit-${unit}`);
    if (isChart(unit)) execFileSync("helm", ["template", `unit-${unit}`, path, "--include-crds"]);
    else execFileSync("kustomize", ["build", path]);
  }
}

/** Renders as a new process would. Every call of a program leaves one entry in the cache, which counts them. */
async function render(folder: string, cacheFolder: string): Promise<number> {
  mkdirSync(cacheFolder, { recursive: true });
  const entries = () =>
    readdirSync(cacheFolder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length;
  const before = entries();
  const config = { ...DEFAULT_CONFIG, repos: { [REPOSITORY]: folder } };
  const [rendering] = await createRenderer({ cacheFolder }).render({ folder, config, offline: true });
  const rendered = rendering?.units.flatMap(({ manifests }) => manifests).length;
  if (rendered !== UNITS * RESOURCES_PER_UNIT) throw new Error(`The benchmark rendered ${rendered} resources.`);
  return entries() - before;
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Cold rendering against calling helm and kustomize one after another, best of three each; then warm calls. */
export async function measureRender() {
  const scratch = mkdtempSync(join(tmpdir(), "wavegate-bench-"));
  const folder = join(scratch, "repository");
  try {
    for (let unit = 0; unit < UNITS; unit++) writeUnit(folder, unit);
    let [serial, cold] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      serial = Math.min(serial, await timed(() => callOneAfterAnother(folder)));
      cold = Math.min(cold, await timed(() => render(folder, join(scratch, `cache-${round}`))));
    }
    const warmCalls = await render(folder, join(scratch, "cache-0"));
    write(folder, "bases/unit-1/all.yaml", configMaps("unit-1", "edited"));
    const editCalls = await render(folder, join(scratch, "cache-0"));
    return [
      {
        name: `Cold render of ${UNITS} units, against calls one after another`,
        value: cold / serial,
        target: 0.8,
        unit: "×",
      },
      { name: "Renderer calls when warm", value: warmCalls, target: 0, unit: "calls" },
      { name: "Renderer calls after an edit to one base", value: editCalls, target: 1, unit: "calls" },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
