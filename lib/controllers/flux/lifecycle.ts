import { KIND } from "@/lib/model/kinds";
import { flagAt, textAt } from "@/lib/model/kube";
import type { Applying, Lifecycle } from "@/lib/model/lifecycle";
import { mention, say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import { resourcesOf, type Resource } from "@/lib/model/unit";
import { dispose, finalizerOf, hasMark, isOutsideRelease, isRelease, markPrefixOf, reinstalls } from "./disposal";
import { mend } from "./mend";
import { releaseNameOf } from "./release";

function applyingByHelm(resource: Resource): Applying {
  if (resource.hook) return { method: "other", recreates: { setting: "being a hook", when: "changed" } };
  if (!isOutsideRelease(resource)) return { method: "other" };
  const policy = textAt(resource.unit.definition, "spec", "upgrade", "crds");
  // The default, Create, overwrites a CRD only where the release is applied on the server.
  return { method: "other", updates: policy === "CreateReplace" ? undefined : policy === "Skip" ? "no" : "maybe" };
}

function applying(resource: Resource): Applying {
  const { unit, object } = resource;
  if (isRelease(unit)) return applyingByHelm(resource);
  if (hasMark(object, unit, "ssa", "IfNotPresent")) return { method: "server", updates: "no" };
  const isForced = hasMark(object, unit, "force", "enabled");
  const setting = isForced ? `${markPrefixOf(unit)}/force` : flagAt(unit.definition, "spec", "force") && "force: true";
  return { method: "server", recreates: setting ? { setting, when: "refused" } : undefined };
}

export const lifecycle: Lifecycle = {
  dispose,
  reinstalls,
  finalizerOf,
  appliesBeforePruning: true,
  applying,
  mend,
  decrypts(unit, secret) {
    if (unit.ref.kind !== "Kustomization") return "maybe";
    // A root that applies itself gets the definition that its own build has patched.
    const own = resourcesOf(unit).find(({ ref }) => refKey(ref) === refKey(unit.ref))?.object;
    const hasProvider = [unit.definition, own].some((one) => textAt(one, "spec", "decryption", "provider"));
    if (hasProvider || hasMark(secret, unit, "decrypt", "disabled")) return "yes";
    return unit.source && (unit.self || own) ? "no" : "maybe";
  },
  removalWords({ unit, cause }, removed) {
    if (cause === "prune")
      return say`${removed} has left ${unit.ref}, which ${isRelease(unit) ? "deletes it on the upgrade" : "prunes it"}`;
    return isRelease(unit)
      ? say`Flux uninstalls the release of ${unit.ref}, with ${removed}`
      : say`${unit.ref} deletes all that it applied, with ${removed}`;
  },
  keepAdvice({ unit, cause }, kept) {
    const keep = say`put helm.sh/resource-policy: keep on ${kept}`;
    if (cause === "reinstall")
      return say`Keep the release as it is: pin releaseName: ${mention(unit.ref, releaseNameOf(unit.definition))}, with the same namespaces and chart. Or take two merges, and first ${keep}.`;
    const mark = say`annotate ${kept} with ${markPrefixOf(unit)}/prune: disabled`;
    const orphan =
      unit.ref.kind === "Kustomization" ? say`set deletionPolicy: Orphan on ${unit.ref}, or ${mark}` : mark;
    const steps = isRelease(unit)
      ? { prune: keep, cascade: say`${keep}, or set suspend: true on ${unit.ref}` }
      : { prune: mark, cascade: orphan };
    return say`Take two merges. First ${steps[cause]}, and let that reconcile. Then merge this.`;
  },
  removalOrderAdvice: (finalized, needed) =>
    say`Remove ${finalized} first, and ${needed} only once it is gone. Flux does not read dependsOn when it deletes.`,
  refusalAdvice(reason, { unit, kind }) {
    if (reason === "not-decrypted")
      return say`Set spec.decryption on ${unit.ref}. A Kustomization does not inherit it from its parent.`;
    if (reason === "stale-crd")
      return isRelease(unit)
        ? say`Set upgrade.crds: CreateReplace on ${unit.ref}.`
        : say`Take ${markPrefixOf(unit)}/ssa: IfNotPresent off the CRD.`;
    if (isRelease(unit))
      return say`Delete it by hand just before the upgrade${kind === KIND.statefulSet ? ", with --cascade=orphan to keep its Pods" : ""}.`;
    return say`Annotate it with ${markPrefixOf(unit)}/force: enabled, which deletes it and makes it anew.`;
  },
};
