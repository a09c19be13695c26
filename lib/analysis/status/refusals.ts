import { recognise } from "@/lib/kube/readiness/failures/failures";
import type { Resource, SyncState } from "@/lib/model/unit";
import type { NeedType } from "../needs/need";

const SIGNS: [NeedType, RegExp][] = [
  ["webhook", /failed calling webhook|conversion webhook for .* failed/],
  [
    "crd",
    /no matches for kind|resource mapping not found|could not find (the requested resource|version|\S+\/\S+ for)|"" not found/,
  ],
  ["namespace", /namespaces "[^"]+" not found/],
];

/** The type of need whose want made the cluster refuse a resource in a sync that has not got past it. */
export function wantOf(resource: Resource, sync: SyncState): NeedType | undefined {
  const result = sync.phase === "succeeded" ? undefined : sync.results.get(resource);
  if (result?.outcome !== "refused") return undefined;
  const want = SIGNS.find(([, sign]) => sign.test(result.message ?? ""))?.[0];
  return want && !recognise(result.message, "sync")?.failure.notOrder ? want : undefined;
}

/** The Service that a refusal blames, from the webhook's URL. */
export function serviceIn(message = ""): { name: string; namespace: string } | undefined {
  const [, name, namespace] = /https:\/\/([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b/.exec(message) ?? [];
  return name && namespace ? { name, namespace } : undefined;
}
