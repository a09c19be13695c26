import { createHash } from "node:crypto";
import { join } from "node:path";
import { stringify } from "yaml";
import { runGit, writeFiles } from "@/e2e/support/git/repository";
import { argoFiles } from "./argocd-files";
import { fluxFiles } from "./flux-files";
import { groupFor, installerOf, object, PORTS } from "./objects";
import type { Plan } from "./plan";

/** No manifest shows that a workload makes CRDs, so a team would have to say so. */
function configOf(plan: Plan): object {
  const providers = plan.apis
    .filter(({ install }) => install === "run-time" || install === "resource")
    .map((api) => {
      const { kind, metadata } = installerOf(plan, api);
      return { by: { kind, name: metadata.name }, apiGroups: [groupFor(plan, api.name)] };
    });
  return { version: 1, roots: ["bootstrap"], providers, ...(plan.controller === "argocd" && { argocdVersion: "3.6" }) };
}

/** What `bootstrap/` holds is applied by hand. */
function filesOf(plan: Plan): [file: string, text: string][] {
  const url = `http://127.0.0.1:${PORTS.git}/${plan.id}`;
  const files: [string, object[]][] = [
    ["wavegate.yaml", [configOf(plan)]],
    ["bootstrap/namespace.yaml", [object("v1", "Namespace", plan.id)]],
    ...(plan.controller === "argocd" ? argoFiles(plan, url) : fluxFiles(plan, url)),
  ];
  return files.map(([file, objects]) => [
    file,
    objects.map((each) => stringify(each, { aliasDuplicateObjects: false, lineWidth: 0 })).join("---\n"),
  ]);
}

/** Tells whether a trace was recorded with the files that its plan gives today. */
export function digestOf(plan: Plan): string {
  return createHash("sha256")
    .update(JSON.stringify(filesOf(plan)))
    .digest("hex")
    .slice(0, 12);
}

/** Writes the estate into a folder of its own below `parent`, and gives that folder. */
export function writeRepository(parent: string, plan: Plan, patch?: string): string {
  const folder = writeFiles(join(parent, plan.id), Object.fromEntries(filesOf(plan)));
  if (patch) runGit(folder, ["apply"], patch);
  return folder;
}
