import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { Live } from "@/lib/model/live";
import { HOME_CLUSTER, kindKeyOf, makeRef, refOf } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { defaultArgoSettings } from "@/lib/controllers/argocd/settings/defaults";
import { parseArgoVersion } from "@/lib/controllers/argocd/settings/version";
import { argoBelieved } from "@/lib/controllers/argocd/health/believed";

export const argoCd = (version: string) => defaultArgoSettings(parseArgoVersion(version)).instances[0];

export function objectOf(kindKey: string, fields = {}, metadata = {}) {
  const [kind, group] = kindKey.split("/").reverse();
  const apiVersion = group ? `${group}/v1` : "v1";
  return { apiVersion, kind, metadata: { name: "a", namespace: "shop", generation: 1, ...metadata }, ...fields };
}

/** What Argo CD believes of an object that the Application `argocd/shop` applies, among these live objects. */
export function believe(object, instance = argoCd("3.5"), live = [object]) {
  const unit = { ref: makeRef("argoproj.io", "Application", "argocd", "shop") };
  const resource = { ref: refOf(object), kind: kindKeyOf(object), unit } as Resource;
  return argoBelieved(resource, instance, new Live(new Map([[HOME_CLUSTER, clusterFromObjects(live, 0)]]), 0));
}
