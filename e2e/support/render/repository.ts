import { chmodSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { application } from "../builders/argocd";
import { REMOTE } from "../builders/manifests";
import { commitAll, initRepository, runGit, writeFiles } from "../git/repository";
import { findProgram } from "@/server/base/run-program";
import { createRenderer } from "@/server/sources/render/renderer";

export const CANARY = "canary-secret-7f3a";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "wavegate-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export { writeFiles };

export const gitIn = (folder, ...args) => runGit(folder, args).trim();

export function commitFiles(folder, files, ...flags) {
  commitAll(writeFiles(folder, files), "Change", ...flags);
  return gitIn(folder, "rev-parse", "HEAD");
}

/** A Git repository whose origin is REMOTE. */
export const repository = (files, folder = scratchFolder()) => writeFiles(initRepository(folder, REMOTE), files);

/** A chart whose ConfigMap holds its values, as JSON. */
export function chart(folder, name, values = {}, metadata = {}) {
  return {
    [`${folder}/Chart.yaml`]: { apiVersion: "v2", name, version: "1.0.0", ...metadata },
    [`${folder}/values.yaml`]: values,
    [`${folder}/templates/values.yaml`]: `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
data:
  values: {{ toJson .Values | quote }}
`,
  };
}

export const valuesOf = (manifest) => JSON.parse(manifest.object.data.values);
export const namesOf = (unit) => unit.manifests.map(({ object }) => object.metadata.name);
export const unitNamed = (rendering, name) => rendering.units.find(({ ref }) => ref.name === name);

/** A renderer with a cache of its own. It is offline unless a test says otherwise. */
export function testRenderer(settings = {}) {
  const renderer = createRenderer({ cacheFolder: scratchFolder(), refreshMs: 0, ...settings });
  return (options) => renderer.render({ offline: true, ...options, config: { ...DEFAULT_CONFIG, ...options.config } });
}

/** The one unit of a repository with these files and an Application with this source. */
export async function renderSource(source, files, options = {}) {
  const folder = repository({ "app.yaml": application("app", source), ...files });
  const [rendering] = await testRenderer()({ folder, ...options });
  return unitNamed(rendering, "app");
}

export function stubEnvironment(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Puts shell scripts first on PATH. */
export function fakePrograms(scripts) {
  const folder = scratchFolder();
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`);
    chmodSync(join(folder, name), 0o755);
  }
  stubEnvironment("PATH", `${folder}${delimiter}${process.env.PATH}`);
}

/** Counts the calls of the real helm and kustomize. The function gives those since it was last called. */
export function countCalls() {
  const log = join(writeFiles(scratchFolder(), { log: "" }), "log");
  const wrap = (name) => [name, `echo ${name} >> "${log}"; exec "${findProgram(name)}" "$@"`];
  fakePrograms(Object.fromEntries(["helm", "kustomize"].map(wrap)));
  return () => {
    const calls = readFileSync(log, "utf8").split("\n").filter(Boolean).sort();
    writeFileSync(log, "");
    return calls;
  };
}
