import { uniqueBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { makeRef, refKey, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { Context } from "./context";
import type { Inventory } from "./inventory";
import { need, nonEmpty, type Offer } from "./need";
import { containersOf } from "./pod-template";

/** A command that repeats until a host answers, up to the end of its test. */
const WAITS = /\b(?:until|while|wait-for[\w.-]*|wait4x|dockerize)\s[^;\n]*/g;

const EVIDENCE = "a script in its Pod loops until that Service answers";

/** The Services of an operator's making that a text names, as `name` or `name.namespace`. */
function madeServicesIn(text: string, { ref }: Resource, { madeServices }: Inventory): Ref[] {
  return text.split(/[^\w.-]+/).flatMap((host) => {
    const [name = "", namespace = ref.namespace] = host.split(".", 2);
    return madeServices.get(namespace)?.has(name) ? makeRef("", "Service", namespace, name, ref.cluster) : [];
  });
}

const variablesOf = (container: Fields) =>
  new Map(itemsAt(container, "env").map((variable) => [textAt(variable, "name"), textAt(variable, "value") ?? ""]));

/** The tests of a container's waiting loops, with its variables filled in. */
function waitsOf(container: Fields): string[] {
  const script = [...textsAt(container, "command"), ...textsAt(container, "args")].join(" ");
  return (script.match(WAITS) ?? []).map((test) =>
    test.replace(/\$[{(]?(\w+)[})]?/g, (written, name: string) => variablesOf(container).get(name) ?? written),
  );
}

/**
 * A workload that names a Service of an operator's making in its settings probably talks to it. It cannot come up
 * without it if an init container, or a Job, loops until that Service answers.
 */
export function addServiceNeeds(consumer: Resource, template: Fields, { inventory, outside, needs }: Context): void {
  if (inventory.madeServices.size === 0) return;
  const containers = containersOf(template);
  const settings = containers.flatMap((container) => [
    ...textsAt(container, "args"),
    ...variablesOf(container).values(),
  ]);
  const blocking = consumer.kind === KIND.job ? containers : itemsAt(template, "spec", "initContainers");
  const awaited = madeServicesIn(blocking.flatMap(waitsOf).join(" "), consumer, inventory);
  for (const wanted of uniqueBy([...awaited, ...madeServicesIn(settings.join(" "), consumer, inventory)], refKey)) {
    const offers = inventory.offersOf(KIND.service, wanted.namespace, wanted.name, "applied");
    if (!offers || outside.bringsObject(wanted)) continue;
    const guessed = awaited.includes(wanted)
      ? nonEmpty(offers.map((one): Offer => ({ ...one, confidence: "guess", evidence: EVIDENCE })))
      : undefined;
    needs.push(need("service", consumer, "ready", guessed ?? offers, { wanted, strength: guessed ? "hard" : "soft" }));
  }
}
