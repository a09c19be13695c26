import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { kindKey, refKey, type Ref } from "@/lib/model/ref";
import type { UnitInput } from "../controller";

export function objectAt(unit: UnitInput, ref: Ref): KubeObject | undefined {
  const key = refKey(ref);
  return unit.objectsOf(kindKey(ref)).find((one) => one.ref.name === ref.name && refKey(one.ref) === key)?.manifest
    .object;
}

/**
 * What a ConfigMap or Secret holds, by key. A Secret's values and those that SOPS encrypted are never read, and map
 * to undefined. It is undefined as a whole when no manifest holds the object.
 */
export function dataAt(unit: UnitInput, ref: Ref): Map<string, string | undefined> | undefined {
  const object = objectAt(unit, ref);
  if (!object) return undefined;
  const isReadable = (value: unknown) => kindKey(ref) === KIND.configMap && !String(value).startsWith("ENC[");
  const entries = [object.data, object.stringData].flatMap((data) => Object.entries(data ?? {}));
  return new Map(entries.map(([key, value]) => [key, isReadable(value) ? String(value) : undefined]));
}
