import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, textsAt, valueAt, type KubeObject } from "@/lib/model/kube";
import type { Applying, Lifecycle } from "@/lib/model/lifecycle";
import { say } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import { commaList, hasSyncOption, OPTIONS_ANNOTATION } from "./annotations";
import { hasAppOption } from "./application-spec";
import { CASCADE_FINALIZER, dispose, finalizerOf, isSet } from "./disposal";
import { mend } from "./mend";

/** A sync writes an ignored field all the same, unless it is told to respect the list. */
function ignores(application: KubeObject, { ref }: Resource, pointer: string): boolean {
  if (!hasAppOption(application, "RespectIgnoreDifferences=true")) return false;
  return itemsAt(application, "spec", "ignoreDifferences").some((entry) => {
    const fits = (field: "kind" | "name" | "namespace") => [undefined, "*", ref[field]].includes(textAt(entry, field));
    const paths = [
      ...textsAt(entry, "jsonPointers"),
      ...textsAt(entry, "jqPathExpressions").map((path) => path.replace(/[[?\s|].*/, "").replaceAll(".", "/")),
    ];
    const overlaps = (path: string) => path.startsWith(pointer) || pointer.startsWith(path);
    return fits("kind") && fits("name") && fits("namespace") && paths.some(overlaps);
  });
}

function applying(resource: Resource): Applying {
  const { object, unit, kind, hook } = resource;
  if (isSet(unit)) return { method: "other" };
  const own = (option: string) => object !== undefined && hasSyncOption(object, option);
  const either = (option: string) => own(option) || hasAppOption(unit.definition, option);
  const replaces = either("Replace=true");
  const isServerSide = either("ServerSideApply=true") && !own("ServerSideApply=false");
  const method = replaces ? "other" : isServerSide ? "server" : "client";
  const comparing = commaList(unit.definition.metadata.annotations?.["argocd.argoproj.io/compare-options"]);
  const diffsOnServer = comparing.includes("ServerSideDiff=true");
  const common = {
    method,
    diffsOnServer,
    ignores: (pointer: string) => ignores(unit.definition, resource, pointer),
  } as const;
  if (hook) return { ...common, recreates: { setting: "being a hook", when: "every-sync" } };
  // `kubectl auth reconcile` runs first, and makes a binding anew if its role differs.
  if (method === "client" && (kind === KIND.roleBinding || kind === KIND.clusterRoleBinding))
    return { ...common, recreates: { setting: "its new roleRef", when: "refused" } };
  // Force counts only on the resource. A CRD or a Namespace is updated in place, to spare what it holds.
  if (!own("Force=true") || method === "server" || (replaces && (kind === KIND.crd || kind === KIND.namespace)))
    return common;
  if (!replaces) return { ...common, recreates: { setting: "Force=true", when: "refused" } };
  const when = hasAppOption(unit.definition, "ApplyOutOfSyncOnly=true") ? "changed" : "every-sync";
  return { ...common, recreates: { setting: "Force=true,Replace=true", when } };
}

const releaseNamesOf = ({ definition, ref }: Unit) =>
  [valueAt(definition, "spec", "source"), ...itemsAt(definition, "spec", "sources")]
    .filter((source) => textAt(source, "chart"))
    .map((source) => textAt(source, "helm", "releaseName") || ref.name);

function renames(unit: Unit, next: Unit): string | undefined {
  if (unit.namespace !== next.namespace) return `its namespace changes from ${unit.namespace} to ${next.namespace}`;
  const [fresh, ...others] = releaseNamesOf(next);
  const old = releaseNamesOf(unit).find((name) => name !== fresh && !others.includes(name));
  return old && fresh && `its release name changes from ${old} to ${fresh}`;
}

export const lifecycle: Lifecycle = {
  dispose,
  renames,
  finalizerOf,
  appliesBeforePruning: false,
  applying,
  mend,
  // A sidecar plugin can claim a folder without the Application naming it.
  decrypts: () => "maybe",
  removalWords({ unit, cause }, removed) {
    if (isSet(unit))
      return cause === "prune"
        ? say`${unit.ref} no longer generates ${removed}, and deletes it`
        : say`${removed} goes with ${unit.ref}, which owns it`;
    return cause === "prune"
      ? say`${removed} has left ${unit.ref}, which prunes it`
      : say`The finalizer of ${unit.ref} deletes ${removed}, whatever prune says`;
  },
  keepAdvice({ unit, cause }, kept) {
    if (cause === "prune")
      return say`Take two merges. First annotate ${kept} with ${OPTIONS_ANNOTATION}: Prune=false, and let that sync. Then merge this.`;
    const set = unit.self?.unit;
    const release =
      set && isSet(set)
        ? say`set syncPolicy.preserveResourcesOnDeletion: true on ${set.ref}, with no finalizer in its template`
        : say`remove ${CASCADE_FINALIZER} from ${unit.ref}`;
    return say`Take two merges. First ${release}, or annotate ${kept} with ${OPTIONS_ANNOTATION}: Delete=false, and let that sync. Then merge this. Prune=false does not stop a cascade.`;
  },
  removalOrderAdvice: (finalized, needed) =>
    say`Remove ${finalized} first, in a merge of its own. Or first put it in a later wave than ${needed}, without PruneLast, since deletion runs waves in reverse; every Application between them needs ${CASCADE_FINALIZER}.`,
  refusalAdvice(reason, { ref, unit, kind }) {
    if (reason === "too-large")
      return say`Set ServerSideApply=true in the syncOptions of ${unit.ref}, or in ${OPTIONS_ANNOTATION} on ${ref}.`;
    if (reason === "not-decrypted")
      return say`Render ${unit.ref} with a plugin that does the decryption, or let an operator make the Secret.`;
    const first = kind === KIND.job ? "Make it a hook" : "Delete it by hand once, after the merge";
    return say`${first}, or annotate it with ${OPTIONS_ANNOTATION}: Force=true,Replace=true, which deletes it and makes it anew on every sync.`;
  },
};
