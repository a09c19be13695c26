import { isOpaque } from "@/lib/analysis/order/unread-units";
import type { Structure } from "@/lib/analysis/structure/structure";
import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { kindOfCrd } from "@/lib/kube/crd";
import { undeclaredFields } from "@/lib/kube/crd-schema";
import { KIND } from "@/lib/model/kinds";
import { mention, say } from "@/lib/model/message";
import { listSome } from "@/lib/model/names";
import { clusterOf, refKey } from "@/lib/model/ref";
import { resourcesOf, type Resource } from "@/lib/model/unit";
import type { Refusal } from "./manifest-refusals";

/** The custom resources that a server-side apply refuses on a fresh cluster, since their one CRD lacks a field. */
export function undeclaredOnRebuild({ translations, byId }: Structure): [Resource, Refusal][] {
  // A kept unit may hold older manifests than its translation, and here every field counts.
  const units = [...translations.values()];
  const resources = units.flatMap(resourcesOf);
  const crds = groupBy(
    resources.filter(({ kind }) => kind === KIND.crd),
    ({ object, ref }) => `${object && kindOfCrd(object)} ${clusterOf(ref)}`,
  );
  return resources.flatMap((resource): [Resource, Refusal][] => {
    const { kind, ref, object, source, version, unit } = resource;
    if (!source || !object || isKubernetesGroup(ref.group)) return [];
    const [crd, rival] = crds.get(`${kind} ${clusterOf(ref)}`) ?? [];
    if (!crd?.object || !crd.source || rival) return [];
    if (CONTROLLERS[unit.controller].lifecycle.applying(resource).method !== "server") return [];
    const lacked = undeclaredFields(object, crd.object, version);
    const owner = lacked.length > 0 ? byId.get(unit.id) : undefined;
    const linked = owner && resourcesOf(owner).find((one) => refKey(one.ref) === refKey(ref));
    if (!linked) return [];
    const refusal = {
      reason: "unknown-field",
      cause: crd.ref,
      // What was not read may bring a newer CRD.
      uncertain: units.some((one) => one.cluster === unit.cluster && isOpaque(one)),
      message: say`${ref} uses ${mention(ref, listSome(lacked, 3))}, which ${crd.ref} lacks.`,
      detail: say`The API server refuses it, and no retry helps.`,
      advice: say`Use only what the CRD declares, or update the CRD first.`,
    };
    return [[linked, refusal]];
  });
}
