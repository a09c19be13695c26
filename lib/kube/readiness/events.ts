import type { Evidence } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { numberAt, textAt, timeAt } from "@/lib/model/kube";
import type { Subject } from "./subject";
import { reported } from "./verdict";

const MOST_EVENTS = 5;

/** The latest Warning Events about an object, newest first. */
export function warningsOf({ object, ref, cluster }: Subject): NonNullable<Evidence["events"]> {
  return cluster
    .list(KIND.event, ref.namespace ?? "default")
    .filter((event) => {
      const about = (field: string) => textAt(event, "involvedObject", field);
      if (event.type !== "Warning" || about("name") !== ref.name || about("kind") !== ref.kind) return false;
      // Events outlive their object, and a StatefulSet reuses names.
      return !about("uid") || !object.metadata.uid || about("uid") === object.metadata.uid;
    })
    .map((event) => ({
      reason: textAt(event, "reason") ?? "Warning",
      message: reported(ref, textAt(event, "message")),
      count: numberAt(event, "series", "count") ?? numberAt(event, "count"),
      at: timeAt(event, "series", "lastObservedTime") ?? timeAt(event, "lastTimestamp") ?? timeAt(event, "eventTime"),
    }))
    .sort((a, b) => (b.at ?? 0) - (a.at ?? 0))
    .slice(0, MOST_EVENTS);
}
