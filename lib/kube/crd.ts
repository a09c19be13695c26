import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, type KindKey } from "@/lib/model/ref";

/** The group of a CRD named `<plural>.<group>`. */
export function groupOfCrdName(name: string): string {
  return name.slice(name.indexOf(".") + 1);
}

/** The kind that a CRD defines. */
export function kindOfCrd({ spec }: KubeObject): KindKey {
  return kindKey({ group: textAt(spec, "group") ?? "", kind: textAt(spec, "names", "kind") ?? "" });
}
