import type { Fields } from "@/lib/model/kube";
import { mapFields, mapItems, pick, unlessEmpty } from "./fields";
import { scrub } from "./scrub";

const KNOWN_ANNOTATION = new RegExp(
  "^(?:" +
    [
      String.raw`argocd\.argoproj\.io/`,
      String.raw`(?:\w+\.toolkit\.)?fluxcd\.io/`,
      String.raw`(?:meta\.)?helm\.sh/`,
      String.raw`olm\.`,
      String.raw`operatorframework\.io/bundle-`,
      String.raw`cert-manager\.io/(?:inject-|issuer|cluster-issuer|certificate-name)`,
      String.raw`service\.(?:alpha|beta)\.openshift\.io/(?:inject-cabundle|serving-cert-secret-name)`,
      String.raw`storageclass\.(?:beta\.)?kubernetes\.io/is-default-class`,
      String.raw`volume\.(?:beta\.)?kubernetes\.io/`,
      String.raw`deployment\.kubernetes\.io/revision$`,
      String.raw`kubernetes\.io/ingress\.class`,
      String.raw`crossplane\.io/paused`,
    ].join("|") +
    ")",
);
/** Controllers write these two annotations in forms that scrubbing would break. */
const TRACKING_ID = "argocd.argoproj.io/tracking-id";
const OLD_AUTOSCALER_STATUS = "autoscaling.alpha.kubernetes.io/conditions";
const IDENTITY = ["name", "generateName", "namespace", "uid", "creationTimestamp", "deletionTimestamp"];

/** The annotations that controllers act on. The others become `mask`, or without one are dropped. */
export function knownAnnotations(annotations: unknown, mask?: string): Fields | undefined {
  return unlessEmpty(
    mapFields(annotations, (value, key) => {
      if (key === TRACKING_ID || key === OLD_AUTOSCALER_STATUS) return value;
      if (!KNOWN_ANNOTATION.test(key) || typeof value === "object") return mask;
      return typeof value === "string" ? scrub(value) : value;
    }),
  );
}

/** A dump that went through a template or a converter may have the generation in quotes. */
function generationOf(value: unknown): number | undefined {
  if (typeof value === "string" && /^\d{1,15}$/.test(value)) return Number(value);
  return typeof value === "number" ? value : undefined;
}

export function trimMetadata(metadata: unknown): Fields {
  return mapFields(metadata, (value, key) => {
    if (IDENTITY.includes(key)) return typeof value === "string" ? value : undefined;
    if (key === "generation") return generationOf(value);
    if (key === "labels") return mapFields(value, (label) => (typeof label === "string" ? label : undefined));
    if (key === "annotations") return knownAnnotations(value);
    if (key === "finalizers") return value ?? undefined;
    if (key !== "ownerReferences") return undefined;
    return mapItems(value, (owner) =>
      owner ? pick(owner, ["apiVersion", "kind", "name", "uid", "controller"]) : undefined,
    );
  });
}
