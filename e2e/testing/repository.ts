import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { dump } from "js-yaml";
import { DEMO_REPOSITORY_URL } from "@/server/demo/objects/application";
import { annotated } from "@/server/demo/objects/object";

export const inWave = (wave: number, object) => annotated(object, { "argocd.argoproj.io/sync-wave": String(wave) });

export function application(name: string, path: string) {
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name, namespace: "argocd" },
    spec: {
      project: "default",
      source: { repoURL: DEMO_REPOSITORY_URL, targetRevision: "main", path },
      destination: { server: "https://kubernetes.default.svc", namespace: name },
      syncPolicy: { automated: {} },
    },
  };
}

/** A Git working folder. Serve it with `--offline`: its remote is only a name. */
export function createRepository() {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-repository-"));
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((one) => [
    "-c",
    one,
  ]);
  const git = (...args: string[]) => execFileSync("git", [...settings, ...args], { cwd: folder });
  git("init", "--quiet", "--initial-branch=main");
  git("remote", "add", "origin", DEMO_REPOSITORY_URL);
  return {
    folder,
    /** Takes text, or objects as the cluster builders make them, of which it keeps what Git would hold. */
    save(file: string, content: string | object[]) {
      const manifest = (object) => ({
        ...object,
        status: undefined,
        metadata: { ...object.metadata, creationTimestamp: undefined, generation: undefined },
      });
      const text =
        typeof content === "string"
          ? content
          : content.map((object) => dump(manifest(object), { skipInvalid: true, noRefs: true })).join("---\n");
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), text);
    },
    commit(subject: string) {
      git("add", "--all");
      git("commit", "--quiet", "--message", subject);
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
