import type { KubeObject } from "@/lib/model/kube";
import type { KindKey, Ref } from "@/lib/model/ref";
import { withoutLastSlashes } from "@/server/base/network/git-url";
import type { LiveDefinitions } from "../model/live-definitions";

/** In an OCI registry, each chart is a repository of its own. */
export const withChart = (url = "", chart?: string) => (chart ? [url, `${withoutLastSlashes(url)}/${chart}`] : [url]);

/** `urlsOf` gets each object with its status. */
export function urlsOfKind(live: LiveDefinitions, kind: KindKey, urlsOf: (object: KubeObject, ref: Ref) => string[]) {
  return live.ofKind(kind).flatMap(({ ref, manifest }) => urlsOf(live.find(ref)?.whole ?? manifest.object, ref));
}
