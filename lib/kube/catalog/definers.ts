import { textAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import table from "./definers.json";

/** A kind from which an operator makes a CRD at run time. docs/catalog.md explains each field. */
export interface Definer {
  kind: KindKey;
  by: string;
  group?: string;
  defaultGroup?: string;
  kinds: string[];
  scope?: string;
  namedAsCrd?: boolean;
}

export const DEFINERS: readonly Definer[] = table;

/** The API that one such resource defines, as far as its manifest is at hand. */
export function apiDefinedBy(definer: Definer, object: KubeObject | undefined) {
  const read = (path?: string) => (path && textAt(object, ...path.split("."))) || undefined;
  return {
    group: read(definer.group) ?? definer.defaultGroup,
    kinds: definer.kinds.flatMap((path) => read(path) ?? []),
    scope: read(definer.scope),
  };
}
