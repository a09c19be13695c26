/* What Wavegate says of a generated merge or teardown. */
import { join } from "node:path";
import { analyzeChange, analyzeTeardown } from "@/lib/analysis/analyze-change";
import type { PlannedResource } from "@/lib/model/change-plan";
import type { Severity } from "@/lib/model/finding";
import type { Ref } from "@/lib/model/ref";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { loadEstates } from "@/server/engine/load-estates";
import type { Renderer } from "@/server/sources/render/renderer";
import { writeFiles } from "@/e2e/support/git/repository";
import { keyOf } from "../estates/plan";
import { filesOf } from "./files";
import type { Merge, Revision } from "./merge";

/** Whatever it does not list as deleted, surely or perhaps, is called kept. */
export interface Forecast {
  deleted: string[];
  perhapsDeleted: string[];
  /** Warnings and errors. With none, the merge is called safe. */
  findings: { rule: string; severity: Severity; subjects: string[] }[];
}

const DELETING: readonly PlannedResource["action"][] = ["prune", "delete", "replace"];

const keyOfRef = ({ kind, name }: Ref) => keyOf(kind, name);

/** It writes the two revisions below `folder`. */
export async function forecastOf(merge: Merge, folder: string, renderer: Renderer): Promise<Forecast> {
  const load = async (name: string, revision: Revision) => {
    const repo = writeFiles(join(folder, name, merge.id), filesOf(merge, revision));
    const [estate] = await loadEstates({ repo, offline: true }, renderer);
    if (!estate) throw new Error(`${repo} has no root`);
    return estate;
  };
  const before = await load("before", merge.before);
  const report = merge.after ? analyzeChange(before, await load("after", merge.after)) : analyzeTeardown(before);
  const { units } = report.change;
  const resources = units.flatMap(({ waves }) => waves.flatMap((wave) => wave.resources));
  const deleting = resources.filter(({ action }) => DELETING.includes(action));
  const keysOf = (listed: readonly { ref: Ref }[]) => [...new Set(listed.map(({ ref }) => keyOfRef(ref)))].sort();
  const roots = units.filter(({ action, parent }) => action === "delete" && !parent);
  const deleted = keysOf([...roots, ...deleting.filter(({ uncertain }) => !uncertain)]);
  return {
    deleted,
    perhapsDeleted: keysOf(deleting).filter((key) => !deleted.includes(key)),
    findings: view(report, UNLIMITED)
      .findings()
      .findings.filter(({ severity }) => severity !== "note")
      .map(({ rule, severity, subjects }) => ({ rule, severity, subjects: subjects.map(keyOfRef) })),
  };
}
