import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { BLOCKED, CERT_MANAGER, ISSUER, kustomizeFile } from "@/e2e/support/builders/repositories";
import { application } from "@/e2e/support/builders/argocd";
import { yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";
import { findProgram } from "@/server/base/run-program";
import { scratchFolder } from "@/e2e/support/render/repository";
import { freePorts } from "@/e2e/support/cluster/control-plane-processes";
import { diagnosesText } from "./diagnosis";
import { examine } from "./examine";

let home;
beforeEach(() => {
  home = scratchFolder();
  for (const name of ["WAVEGATE_CACHE_DIR", "WAVEGATE_STATE_DIR", "KUBECONFIG"]) vi.stubEnv(name, join(home, name));
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "");
});
afterEach(() => vi.unstubAllEnvs());

function leaveOnPath(...names) {
  for (const name of names) symlinkSync(findProgram(name), join(home, name));
  vi.stubEnv("PATH", home);
}

async function diagnose(options) {
  const diagnoses = await examine({ offline: true, ...options });
  const about = (subject) => diagnoses.find((each) => each.subject === subject);
  return {
    diagnoses,
    about,
    missing: diagnoses.filter(({ state }) => state === "missing").map(({ subject }) => subject),
  };
}

it("finds nothing in the way of a sound set-up", async () => {
  const { diagnoses, about, missing } = await diagnose({ repo: repository(BLOCKED).folder });
  expect(missing).toEqual([]);
  expect(about("helm").found).toMatch(/^\d+\.\d+\.\d+, at /);
  expect(diagnosesText(diagnoses, { colour: false })).toMatch(
    /^ok +units +1 found.\n[^]*Nothing stands in the way.\n$/m,
  );
});

it("misses a program only if the estate needs it, and says where to get it", async () => {
  const { folder } = repository({
    "root.yaml": yaml(application("tls")),
    "tls/kustomization.yaml": kustomizeFile("issuer.yaml"),
    "tls/issuer.yaml": yaml(ISSUER),
  });
  leaveOnPath("git");
  writeFileSync(join(home, "brew"), "", { mode: 0o755 });
  const { about, missing } = await diagnose({ repo: folder });
  expect(missing).toEqual(["kustomize"]);
  expect(about("kustomize").remedy).toMatch(/brew install kustomize.*https:/);
  expect(about("helm").state).toBe("note");
});

it("tells a program that does not run from one that is absent", async () => {
  leaveOnPath();
  writeFileSync(join(home, "helm"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const { about, missing } = await diagnose({ cluster: {} });
  expect(missing).toEqual(["git", "helm"]);
  expect(about("helm").found).toContain("does not run");
});

it("misses a kubeconfig only if a cluster was asked for", async () => {
  expect((await diagnose({ cluster: {} })).about("kubeconfig")).toMatchObject({
    state: "note",
    found: expect.stringContaining("KUBECONFIG"),
  });
  expect((await diagnose({ cluster: { contexts: ["prod"] } })).missing).toEqual(["kubeconfig"]);
});

it("names a cluster that does not answer", async () => {
  const [port] = await freePorts(1);
  const kubeconfig = join(home, "kubeconfig");
  const clusters = [{ name: "prod", cluster: { server: `https://127.0.0.1:${port}` } }];
  writeFileSync(kubeconfig, JSON.stringify({ clusters, contexts: [{ name: "prod", context: { cluster: "prod" } }] }));
  const { about } = await diagnose({ cluster: { kubeconfig, contexts: ["prod"] } });
  expect(about("cluster").state).toBe("missing");
  expect(about("cluster").found).toMatch(/prod.*ECONNREFUSED/);
});

it("names the variable for a folder that cannot be made", async () => {
  writeFileSync(join(home, "file"), "");
  vi.stubEnv("WAVEGATE_STATE_DIR", join(home, "file", "state"));
  const { about, missing } = await diagnose({ cluster: {} });
  expect(missing).toEqual(["history"]);
  expect(about("history").remedy).toContain("WAVEGATE_STATE_DIR");
});

it("gives the line of a mistake in wavegate.yaml", async () => {
  const { about } = await diagnose({
    repo: repository({ ...BLOCKED, "wavegate.yaml": "version: 1\nrots: []\n" }).folder,
  });
  expect(about("estate").found).toContain("wavegate.yaml:2");
});

it("gives the flag for a source that cannot be read, and for a folder without units", async () => {
  const remote = await diagnose({ repo: repository({ "root.yaml": yaml(CERT_MANAGER) }).folder });
  expect(remote.about("sources").remedy).toContain("--chart");
  const empty = await diagnose({ repo: repository({ "README.md": "" }).folder });
  expect(empty.about("units").remedy).toContain("--root");
});
