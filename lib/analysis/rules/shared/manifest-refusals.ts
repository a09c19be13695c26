import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { mention, say } from "@/lib/model/message";
import type { Resource } from "@/lib/model/unit";
import type { FindingDraft } from "./finding-draft";

/** Why one resource is refused, without what every such finding shares. */
export type Refusal = Pick<
  FindingDraft,
  "reason" | "message" | "detail" | "advice" | "uncertain" | "cause" | "culprit" | "settings"
>;

export const SEALED_SECRET = "bitnami.com/SealedSecret";

/** The API server's bound on all the annotations of one object. */
const MOST_ANNOTATION_BYTES = 262_144;

function tooLarge(resource: Resource, object: KubeObject): Refusal | undefined {
  const { lifecycle } = CONTROLLERS[resource.unit.controller];
  if (lifecycle.applying(resource).method !== "client") return undefined;
  const text = JSON.stringify(object);
  // No character takes more than three bytes for each of its code units.
  const bytes = text.length * 3 > MOST_ANNOTATION_BYTES ? new TextEncoder().encode(text).length : 0;
  if (bytes <= MOST_ANNOTATION_BYTES) return undefined;
  return {
    reason: "too-large",
    // Whoever syncs by hand can ask for a server-side apply.
    uncertain: !resource.unit.automated,
    message: say`${resource.ref} is too large for a client-side apply.`,
    detail: say`That keeps a copy in an annotation, which may hold ${MOST_ANNOTATION_BYTES} bytes, and this takes ${bytes}. No retry helps.`,
    advice: lifecycle.refusalAdvice("too-large", resource),
    settings: lifecycle.mend({ reason: "too-large", resource }),
  };
}

function notDecrypted(resource: Resource, object: KubeObject): Refusal | undefined {
  const { lifecycle } = CONTROLLERS[resource.unit.controller];
  const decrypts = object.sops === undefined ? "yes" : lifecycle.decrypts(resource.unit, object);
  if (decrypts === "yes") return undefined;
  return {
    reason: "not-decrypted",
    uncertain: decrypts === "maybe",
    message: say`${resource.ref} is encrypted with SOPS, and ${resource.unit.ref} has no decryption.`,
    detail: decrypts === "no" ? say`Nothing in the unit is applied, and what depends on it never starts.` : undefined,
    advice: lifecycle.refusalAdvice("not-decrypted", resource),
    settings: lifecycle.mend({ reason: "not-decrypted", resource }),
  };
}

/** What a SealedSecret's encryption is tied to. */
export function sealedTo(object: KubeObject | undefined): ("namespace" | "name")[] {
  const marks = { ...object?.metadata.annotations, ...fieldsAt(object, "spec", "template", "metadata", "annotations") };
  if (marks["sealedsecrets.bitnami.com/cluster-wide"] === "true") return [];
  return marks["sealedsecrets.bitnami.com/namespace-wide"] === "true" ? ["namespace"] : ["namespace", "name"];
}

export function outOfScope({ ref }: Resource, field: "namespace" | "name", sealedFor: string): Refusal {
  return {
    reason: "sealed-elsewhere",
    message: say`${ref} was sealed for the ${field} ${mention(ref, sealedFor)}, and is applied with ${mention(ref, ref[field] ?? "")}.`,
    detail: say`Its scope ties the encryption to that ${field}, so no key can decrypt it, and its Secret is never made.`,
    advice: say`Seal it again for where it goes now, or with a wider --scope.`,
  };
}

/** kubeseal writes into the template what it sealed for, and an overlay leaves that as it is. */
function sealedElsewhere(resource: Resource, object: KubeObject): Refusal | undefined {
  for (const field of sealedTo(object)) {
    const sealedFor = textAt(object, "spec", "template", "metadata", field);
    const applied = resource.ref[field];
    if (sealedFor && applied && sealedFor !== applied && !`${sealedFor}${applied}`.includes("${"))
      return { ...outOfScope(resource, field, sealedFor), uncertain: true };
  }
  return undefined;
}

/** Kubernetes' other kinds are never near the bound, and are too many to measure. */
const mayBeLarge = ({ kind, ref }: Resource) =>
  kind === KIND.crd || kind === KIND.configMap || !isKubernetesGroup(ref.group);

/** Why a manifest is refused on any cluster, whatever is there already. */
export function manifestRefusalOf(resource: Resource): Refusal | undefined {
  const { source, object, kind, ref } = resource;
  if (!source || !object) return undefined;
  if (kind === SEALED_SECRET) return sealedElsewhere(resource, object);
  // A custom resource may declare the field, for its operator to decrypt.
  const encrypted = isKubernetesGroup(ref.group) ? notDecrypted(resource, object) : undefined;
  return encrypted ?? (mayBeLarge(resource) ? tooLarge(resource, object) : undefined);
}
