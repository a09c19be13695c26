import { notAFlag, shellQuote } from "@/lib/base/shell";
import type { Message } from "@/lib/model/message";
import { clusterOf, HOME_CLUSTER } from "@/lib/model/ref";

/** Kubeconfig contexts, by cluster id. */
export type Contexts = ReadonlyMap<string, string>;

/**
 * Points each command at its cluster. Where a destination's context is not known, its name stands in: a command that
 * finds no such context fails, which is better than running on the current one.
 */
export function withContexts(message: Message, contexts?: Contexts): Message {
  if (!message.some((part) => typeof part === "object" && part.contextFlag)) return message;
  return message.map((part) => {
    if (typeof part === "string" || !part.contextFlag) return part;
    const cluster = clusterOf(part.ref);
    const context = contexts?.get(cluster) ?? (cluster === HOME_CLUSTER ? undefined : cluster);
    return context
      ? { ref: part.ref, text: `${part.text} ${part.contextFlag} ${shellQuote(notAFlag(context))}` }
      : part;
  });
}
