import { objectsMadeFrom } from "@/lib/kube/catalog/made-objects";
import { entryById } from "@/lib/kube/catalog/operators";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";

export interface Made {
  kind: KindKey;
  name: string;
  /** Absent: the maker's own. */
  namespace?: string;
}

/** What an operator makes out of a resource, under names that other manifests refer to. */
export function madeBy({
  kind,
  object,
  ref,
  inferred,
}: Pick<Resource, "kind" | "object" | "ref" | "inferred">): Made[] {
  if (inferred?.part === "operator")
    return (entryById(inferred.operator)?.storageClasses ?? []).map((name) => ({
      kind: KIND.storageClass,
      name,
      namespace: "",
    }));
  if (!object || !ref.group.includes(".")) return [];
  const made = objectsMadeFrom(kind, object).map((one) =>
    one.kind === KIND.storageClass ? { ...one, namespace: "" } : one,
  );
  const connection = textAt(object, "spec", "writeConnectionSecretToRef", "name");
  const namespace = textAt(object, "spec", "writeConnectionSecretToRef", "namespace");
  return connection ? [...made, { kind: KIND.secret, name: connection, namespace }] : made;
}
