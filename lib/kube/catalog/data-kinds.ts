import { memoize } from "@/lib/base/collections";
import { textsAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import { matchesPattern } from "@/lib/model/selector";
import table from "./data-kinds.json";
import { holds } from "./made-objects";

/** Kinds whose deletion destroys data. docs/catalog.md explains each field. */
interface DataKinds {
  kinds: string[];
  holds: string;
  when?: string;
  unless?: string;
}

const DATA_KINDS: readonly DataKinds[] = table;

const entryFor = memoize((kind: KindKey) =>
  DATA_KINDS.find(({ kinds }) => kinds.some((pattern) => matchesPattern(pattern, kind))),
);

/** The operators of cloud resources can each be told to leave the real thing alone. */
function isAbandoned(object: KubeObject): boolean {
  const policies = textsAt(object, "spec", "managementPolicies");
  const annotations = object.metadata.annotations ?? {};
  return (
    (policies.length > 0 && !policies.includes("*") && !policies.includes("Delete")) ||
    annotations["services.k8s.aws/deletion-policy"] === "retain" ||
    annotations["cnrm.cloud.google.com/deletion-policy"] === "abandon" ||
    ["skip", "detach-on-delete"].includes(annotations["serviceoperator.azure.com/reconcile-policy"] ?? "")
  );
}

/** The data that deleting an object destroys: "a database". */
export function dataHeldBy(kind: KindKey, object: KubeObject | undefined): string | undefined {
  const entry = entryFor(kind);
  if (!entry) return undefined;
  const meets = (condition: string) => object !== undefined && holds(condition, object);
  const isSpared = (entry.when && !meets(entry.when)) || (entry.unless && meets(entry.unless));
  return isSpared || (object && isAbandoned(object)) ? undefined : entry.holds;
}
