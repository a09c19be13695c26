import type { Remedy } from "@/lib/model/health";
import { commandOn, type Message } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";
import { notAFlag, shellQuote } from "@/lib/base/shell";

/** A kind as kubectl takes it, with its group: several operators have a Subscription, Certificate or Provider. */
function resourceName({ group, kind }: Ref): string {
  return group.includes(".") ? `${kind.toLowerCase()}.${group}` : kind.toLowerCase();
}

/** A kubectl command in the namespace of an object. */
export function kubectl(ref: Ref, ...words: string[]): Message {
  const scope = ref.namespace ? ["-n", ref.namespace] : [];
  const safe = words.map((word) => (word === ref.name || word === resourceName(ref) ? notAFlag(word) : word));
  return [commandOn(ref, ["kubectl", ...scope, ...safe].map(shellQuote).join(" "), "--context")];
}

/** A kubectl command on an object. */
export function kubectlOn(verb: string, ref: Ref, ...flags: string[]): Message {
  return kubectl(ref, verb, resourceName(ref), ref.name, ...flags);
}

export function inspect(ref: Ref, advice: string): Remedy {
  return { advice: [advice], command: kubectlOn("describe", ref) };
}
