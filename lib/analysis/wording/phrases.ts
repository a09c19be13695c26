import { upperFirst } from "@/lib/base/upper-first";
import { groupOfCrdName } from "@/lib/kube/crd";
import { KIND } from "@/lib/model/kinds";
import { countOf, mention, say, type Message } from "@/lib/model/message";
import { describeRef, refKey, type Ref } from "@/lib/model/ref";
import type { Inferred, Resource, Wave } from "@/lib/model/unit";
import type { Need } from "../needs/need";
import type { DeclaredOrder } from "../order/declared-order";
import type { Structure } from "../structure/structure";

/** "wave 1", "PreSync 0". */
export function waveName({ label }: Wave): string {
  return label.replace(/^(Wave|Step|Main)\b/, (word) => word.toLowerCase());
}

export function capitalised(message: Message): Message {
  const [first, ...rest] = message;
  // A name keeps its spelling.
  if (first === undefined || (typeof first === "object" && !first.text.includes(" "))) return message;
  return [typeof first === "string" ? upperFirst(first) : { ...first, text: upperFirst(first.text) }, ...rest];
}

/** Says "it" where a clause opens with the object that its sentence has just named. */
export function asPronoun(clause: Message, named: Ref): Message {
  const [first, next, ...rest] = clause;
  const repeats = typeof first === "object" && refKey(first.ref) === refKey(named) && first.text === describeRef(named);
  return repeats && typeof next === "string" && next.startsWith(" ") ? ["it", next, ...rest] : clause;
}

/** Text from a controller, as a sentence. */
export function sentence(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  const cut = line.length > 400 ? `${line.slice(0, 400)}…` : line;
  return /[.!?…]$/.test(cut) ? cut : `${cut}.`;
}

export function operatorWords(name: string): string {
  return /operator|controller|provider/.test(name) ? name : `the ${name} operator`;
}

/** "the cert-manager operator", "the CRD for cert-manager.io", "Secret db". */
export function providerPhrase(provider: Resource, { operators }: Structure): Message {
  const operator = operators.get(provider);
  if (operator) return [mention(provider.ref, operatorWords(operator.name))];
  if (provider.inferred) return [mention(provider.ref, `the ${provider.inferred.operator} API`)];
  if (provider.kind === KIND.crd) return [mention(provider.ref, `the CRD for ${groupOfCrdName(provider.ref.name)}`)];
  return say`${provider.ref}`;
}

/** The provider, and what is wanted of it where that is something else: "Secret tls from Certificate api". */
export function wantedPhrase({ wanted, upgrade }: Need, provider: Resource, structure: Structure): Message {
  const phrase = providerPhrase(provider, structure);
  if (upgrade) return say`the new version of ${phrase}`;
  return wanted && wanted.kind !== provider.ref.kind ? say`${wanted} from ${phrase}` : phrase;
}

const partName = ({ from, operator }: Inferred) =>
  from.type === "chart" ? `the chart ${from.name}` : `the manifests of ${operator}`;

function consumerName({ inferred, ref, unit }: Resource): Message {
  return inferred ? say`the ${ref.kind} in ${mention(unit.ref, partName(inferred))}` : say`${ref}`;
}

/** "ClusterIssuer self-signed and 2 more", with the verb to match. */
export function consumersPhrase(
  consumers: readonly [Resource, ...Resource[]],
  singular = "",
  plural = singular,
): Message {
  const [first, second] = consumers;
  if (!second) return say`${consumerName(first)}${singular && ` ${singular}`}`;
  const isNamesake = describeRef(first.ref) === describeRef(second.ref);
  const others =
    consumers.length === 2 && !isNamesake
      ? consumerName(second)
      : say`${countOf(consumers.length - 1, "more resource")}`;
  return say`${consumerName(first)} and ${others}${plural && ` ${plural}`}`;
}

/** Where the provider and the consumer stand in a declared order: waves, or units joined by `dependsOn`. */
export function sidesOf(
  { earlier, later, dependency }: DeclaredOrder,
  consumer: Resource,
): { first: Message; second: Message } {
  if (dependency || !earlier || !later)
    return {
      first: say`${earlier?.ref ?? dependency?.ref ?? consumer.ref}`,
      second: say`${later?.ref ?? consumer.unit.ref}`,
    };
  return { first: say`${waveName(earlier.wave)}`, second: say`${waveName(later.wave)}` };
}

/** What goes wrong while a need is unmet, as a sentence. */
export function consequenceOf({ type, moment, consumer, wanted, upgrade }: Need): Message {
  if (upgrade?.lacked)
    return say`The old CRD lacks ${mention(consumer.ref, upgrade.lacked)}, so until it is updated that is refused or dropped.`;
  if (moment === "dry-run")
    return say`Until its CRD exists, the dry run fails and nothing ${consumer.unit.dryRun === "unit" ? "in the unit" : "in that stage"} is applied.`;
  if (type === "crd") return say`Until its CRD exists, the apply fails with "no matches for kind".`;
  if (type === "webhook") return say`Until the webhook answers, the apply fails with "failed calling webhook".`;
  if (moment === "apply") return say`Until then, the apply fails.`;
  if (moment === "start") return say`The unit waits${wanted ? say` for ${wanted}` : ""}, and starts by itself later.`;
  return wanted
    ? say`It waits for ${wanted}, and comes up by itself later.`
    : say`It is accepted, and waits until then.`;
}
