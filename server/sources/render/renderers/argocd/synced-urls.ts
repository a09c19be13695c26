import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { LiveDefinitions } from "../../model/live-definitions";
import { urlsOfKind, withChart } from "../synced-urls";

function ofApplication({ spec, status }: KubeObject): string[] {
  // Argo CD says Unknown when it could not read the sources that it compared.
  const hasCompared = ["Synced", "OutOfSync"].includes(textAt(status, "sync", "status") ?? "");
  const compared = hasCompared ? (fieldsAt(status, "sync", "comparedTo") ?? spec) : undefined;
  const result = fieldsAt(status, "operationState", "syncResult");
  return [compared, itemsAt(result, "resources").length > 0 ? result : undefined]
    .flatMap((holder) => [fieldsAt(holder, "source"), ...itemsAt(holder, "sources")])
    .flatMap((source) => withChart(textAt(source, "repoURL"), textAt(source, "chart")));
}

export const syncedUrls = (live: LiveDefinitions) => urlsOfKind(live, KIND.application, ofApplication);
