import type { Coverage } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import { parseKindKey, type KindKey } from "@/lib/model/ref";
import type { Apis } from "./discovery";
import type { Endpoint } from "./kind-watch";
import type { ClusterStore } from "./store";

/** Where to read a kind, or why it cannot be read. */
export function endpointOf(kind: KindKey, apis: Apis, store: ClusterStore): Endpoint | Omit<Coverage, "since"> {
  const { group } = parseKindKey(kind);
  const served = apis.kinds.get(kind);
  if (!served)
    return apis.failingGroups.has(group)
      ? { state: "failed", error: `The aggregated API ${group} does not answer.` }
      : { state: "not-served" };
  const { versions, plural, namespaced, verbs } = served;
  if (!verbs.includes("list")) return { state: "failed", error: "This kind cannot be listed." };
  const mayConvert = versions.length > 1 && group.includes(".");
  if (mayConvert && store.coverage(KIND.crd)?.state === "loading") return { state: "loading" };

  // At any version but the stored one, even a read calls the conversion webhook, which may be the thing that is down.
  const crd = store.get(KIND.crd, "", `${plural}.${group}`);
  const stored = itemsAt(crd, "spec", "versions").find(({ storage }) => storage === true)?.name;
  const converts = textAt(crd, "spec", "conversion", "strategy") === "Webhook";
  const version = (converts ? versions.find((name) => name === stored) : undefined) ?? versions[0] ?? "";
  return { version, plural, namespaced, watchable: verbs.includes("watch") };
}
