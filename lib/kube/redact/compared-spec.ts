import { isSameData } from "@/lib/base/same-data";
import { fieldsAt, isFields, itemsAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import { mapFields, unlessEmpty } from "./fields";

/** The status leaves out empty settings, except inside Helm values. */
function withoutEmpty(value: unknown, key = ""): unknown {
  if (key === "valuesObject") return value ?? undefined;
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => withoutEmpty(item)) : undefined;
  return isFields(value) ? unlessEmpty(mapFields(value, withoutEmpty)) : value || undefined;
}

const targetOf = (spec: unknown) => ({
  sources: withoutEmpty(itemsAt(spec, "sources").length > 0 ? valueAt(spec, "sources") : [valueAt(spec, "source")]),
  namespace: textAt(spec, "destination", "namespace") || undefined,
});

/** Whether an Application's status is about an older spec. Trimming hides the values in which the two may differ. */
export function isComparedToOlderSpec({ spec, status }: KubeObject): boolean {
  const compared = fieldsAt(status, "sync", "comparedTo");
  if (!compared || valueAt(spec, "sourceHydrator")) return false;
  return !isSameData(targetOf(spec), targetOf(compared));
}
