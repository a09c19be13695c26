import type { Need } from "@/lib/analysis/needs/need";
import type { CircleStep } from "@/lib/analysis/order/deadlocks";
import type { Meaning } from "@/lib/analysis/order/events";
import { consumingUnit, type Structure } from "@/lib/analysis/structure/structure";
import { capitalised, consumersPhrase, providerPhrase, waveName, wantedPhrase } from "@/lib/analysis/wording/phrases";
import { uniqueBy } from "@/lib/base/collections";
import { plainText, say, type Message } from "@/lib/model/message";
import type { Resource } from "@/lib/model/unit";

const resourceOf = (meaning: Meaning | undefined) => (meaning && "resource" in meaning ? meaning.resource : undefined);

/** Whether a resource's wave is worth naming. It is not in a unit that applies everything at once. */
const hasGates = ({ unit }: Resource) =>
  unit.dryRun === "unit" &&
  unit.waves.filter(({ resources }) => resources.some(({ inferred }) => !inferred)).length > 1;

/** Drops the steps through a resource that its unit waits for, and that waits for nothing but that unit. */
function withoutDetours(steps: readonly CircleStep[]): CircleStep[] {
  const kept: CircleStep[] = [];
  for (const step of steps) {
    const [done, applied] = kept.slice(-2);
    const isDetour =
      done &&
      applied &&
      !done.need &&
      !applied.need &&
      "unit" in done.meaning &&
      "unit" in step.meaning &&
      done.meaning.event !== "open" &&
      done.meaning.unit === step.meaning.unit;
    if (isDetour && "resource" in applied.meaning) kept.pop();
    kept.push(step);
  }
  return kept;
}

function needSentence(need: Need, provider: Resource, structure: Structure): Message {
  const consumer = consumersPhrase([need.consumer]);
  const thing = wantedPhrase(need, provider, structure);
  if (need.type === "depends-on") return say`${consumer} depends on ${provider.ref}.`;
  if (need.type === "wait") return say`${consumer} waits for ${thing}.`;
  if (need.moment === "start") return say`${consumer} cannot start without ${thing}.`;
  if (need.moment === "ready") return say`${consumer} cannot become ready without ${thing}.`;
  const unit = consumingUnit(need);
  return need.moment === "dry-run" || unit.dryRun === "step"
    ? say`${unit.ref} fails its dry run on ${consumer}, which needs ${thing}.`
    : say`${consumer} is refused without ${thing}.`;
}

function placeSentence(resource: Resource, structure: Structure): Message {
  const name = resource.inferred ? providerPhrase(resource, structure) : say`${resource.ref}`;
  return hasGates(resource)
    ? say`${name} is in ${waveName(resource.wave)} of ${resource.unit.ref}.`
    : say`${name} comes from ${resource.unit.ref}.`;
}

/** What makes an event wait for the one before it, where no need does and the reader would want to know. */
function gateSentence(later: Meaning, earlier: Meaning): Message | undefined {
  const awaited = resourceOf(earlier);
  if (!awaited) return undefined;
  const name = awaited.inferred ? say`its ${awaited.inferred.operator} operator` : say`${awaited.ref}`;
  switch (later.event) {
    case "open": {
      const wave = later.unit.waves.find(({ step }) => step === later.step);
      return hasGates(awaited) && wave
        ? say`${waveName(wave)} waits for ${name} in ${waveName(awaited.wave)}.`
        : say`${later.unit.ref} waits for ${name}.`;
    }
    case "finished":
    case "done":
      return say`${later.unit.ref} waits for ${name}.`;
    case "passed":
      return later.resource.child === awaited.unit
        ? say`${awaited.unit.ref} is not healthy until ${name} is.`
        : undefined;
    default:
      return undefined;
  }
}

/** A circle as a chain of waits, from the need that is blamed round to where it began. */
export function circlePath(steps: readonly CircleStep[], structure: Structure): Message[] {
  const backwards = withoutDetours([...steps.slice(0, 1), ...steps.toReversed()]).slice(0, -1);
  const sentences: Message[] = [];
  for (const [index, { meaning, need }] of backwards.entries()) {
    const ahead = [...backwards.slice(index + 1), ...backwards].map((step) => step.meaning);
    const earlier = ahead.find(({ event }) => event !== "any" && event !== "all") ?? meaning;
    if (need) {
      const isOnPath = ({ resource }: Need["offers"][0]) =>
        resource === resourceOf(earlier) || ("unit" in earlier && resource.child === earlier.unit);
      sentences.push(needSentence(need, (need.offers.find(isOnPath) ?? need.offers[0]).resource, structure));
      continue;
    }
    const placed = meaning.event === "applied" && "unit" in earlier ? meaning.resource : undefined;
    const sentence = placed ? placeSentence(placed, structure) : gateSentence(meaning, earlier);
    if (sentence) sentences.push(sentence);
  }
  return uniqueBy(sentences, plainText).map(capitalised);
}
