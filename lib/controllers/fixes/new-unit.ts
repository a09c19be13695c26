import { type Fields, fieldsAt, type KubeObject, textAt } from "@/lib/model/kube";
import { describeRef } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { redactManifest } from "@/lib/kube/redact/redact-manifest";
import { MASK } from "@/lib/kube/redact/secret-names";
import type { EditedTree } from "@/lib/kube/editing/edited-tree";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";

/** A free folder beside a unit's own, and a name for the unit that will apply it. */
export function placeBeside(tree: EditedTree, unit: Unit, path: string | undefined, suffix: string) {
  const own = path?.replace(/^\.?\/+|\/+$/g, "");
  if (!own || own === ".")
    throw new Unpatchable(`${describeRef(unit.ref)} has no folder beside which a new one could go.`);
  const folder = tree.freePath(`${own}-${suffix}`);
  return { folder, name: textAt(tree.valueOf(unit), "metadata", "name") + folder.slice(own.length) };
}

/** The start of a unit like this one, with some fields of its spec as they are written. */
export function copyOf(tree: EditedTree, unit: Unit, name: string, fields: string[]): KubeObject & { spec: Fields } {
  const written = tree.valueOf(unit);
  const copy = {
    apiVersion: unit.definition.apiVersion,
    kind: unit.definition.kind,
    metadata: { name, namespace: textAt(written, "metadata", "namespace") },
    spec: Object.fromEntries(Object.entries(fieldsAt(written, "spec") ?? {}).filter(([key]) => fields.includes(key))),
  };
  if (JSON.stringify(redactManifest(copy)).includes(MASK) || /\/\/[^/":]*:[^/"]*@/.test(JSON.stringify(copy)))
    throw new Unpatchable(`A patch would have to repeat values of ${describeRef(unit.ref)} that may be secret.`);
  return copy;
}
