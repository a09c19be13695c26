import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dump } from "js-yaml";
import { operator, writeEstate } from "./estate";

export const REPOSITORY = "https://git.example.com/platform/estate.git";

function write(folder: string, path: string, ...objects: object[]): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), objects.map((each) => dump(each, { skipInvalid: true })).join("---\n"));
}

function initRepository(folder: string): void {
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", folder]);
  execFileSync("git", ["-C", folder, "remote", "add", "origin", REPOSITORY]);
}

function object(apiVersion: string, kind: string, name: string, rest: object, namespace?: string, wave?: number) {
  const annotations = wave === undefined ? undefined : { "argocd.argoproj.io/sync-wave": String(wave) };
  return { apiVersion, kind, metadata: { name, namespace, annotations }, ...rest };
}

function application(name: string, path: string) {
  const spec = {
    project: "default",
    source: { repoURL: REPOSITORY, targetRevision: "main", path },
    destination: { server: "https://kubernetes.default.svc", namespace: "default" },
    syncPolicy: { automated: {} },
  };
  return object("argoproj.io/v1alpha1", "Application", name, { spec }, "argocd");
}

function kustomization(name: string, path: string, rest: object = {}) {
  const spec = { interval: "10m", path, prune: true, sourceRef: { kind: "GitRepository", name: "flux-system" } };
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, { spec: { ...spec, ...rest } }, "flux-system");
}

const namesOf = (units: number) => Array.from({ length: units }, (_, index) => `service-${index}`);

/** Operators come a wave before their users, but no gate waits for an Application. */
function leakingGates(folder: string, units: number): void {
  writeEstate(folder, { applications: units, resources: units * 10 });
}

/** Each writes a repository of about so many units, nearly all of which have a warning or an error. */
export const FIX_ESTATES = {
  "no patch helps": leakingGates,

  "only the last patch tried helps"(folder: string, units: number): void {
    leakingGates(folder, units);
    // With the operators in their users' wave, a move only turns each race into a leaking gate. Retries remain.
    for (const file of readdirSync(join(folder, "apps")).map((name) => join(folder, "apps", name)))
      writeFileSync(file, readFileSync(file, "utf8").replace("'-1'", "'0'"));
  },

  "one patch cures all"(folder: string, units: number): void {
    leakingGates(folder, units);
    write(folder, "bootstrap/settings.yaml", object("v1", "ConfigMap", "argocd-cm", { data: { url: "" } }, "argocd"));
  },

  "each needs its own patch"(folder: string, units: number): void {
    write(folder, "root.yaml", application("root", "apps"));
    for (const name of namesOf(units)) {
      const containers = [{ name: "main", image: name, envFrom: [{ secretRef: { name } }] }];
      write(folder, `apps/${name}.yaml`, application(name, name));
      write(
        folder,
        `${name}/all.yaml`,
        object("apps/v1", "Deployment", name, { spec: { template: { spec: { containers } } } }),
        object("v1", "Secret", name, {}, undefined, 1),
      );
    }
    initRepository(folder);
  },

  "Flux, each needs its own patch, in one file"(folder: string, units: number): void {
    const names = namesOf(units / 2);
    const source = { spec: { url: REPOSITORY, ref: { branch: "main" } } };
    write(
      folder,
      "cluster/sync.yaml",
      object("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system", source, "flux-system"),
      kustomization("flux-system", "./cluster"),
    );
    const pairs = names.flatMap((name) => [
      kustomization(name, `./${name}`, { targetNamespace: name }),
      kustomization(`${name}-user`, `./${name}-user`, { dependsOn: [{ name }] }),
    ]);
    write(folder, "cluster/units.yaml", ...pairs);
    for (const name of names) {
      write(folder, `${name}/install.yaml`, object("v1", "Namespace", name, {}), ...operator(name));
      write(folder, `${name}-user/widget.yaml`, object(`${name}.example.com/v1`, "Widget", name, {}, "default"));
    }
    initRepository(folder);
  },
};
