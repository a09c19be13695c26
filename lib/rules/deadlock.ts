import { compareText, groupBy, uniqueBy } from "../model/collections";
import { plainText, say, type Message } from "../model/message";
import type { Need } from "../needs/need";
import { blocksOwnProvider } from "../order/deadlocks";
import type { Meaning } from "../order/events";
import { CONTROLLERS } from "../structure/controllers";
import { consumingUnit, type Structure } from "../structure/structure";
import { writtenRef, type Draft } from "./draft";
import { aboutGroup, consumersOf, groupByCause, readingOf, type NeedGroup } from "./need-groups";
import { capitalised, consumersPhrase, wantedPhrase, waveName } from "./phrases";

function describe(meaning: Meaning): Message | undefined {
  switch (meaning.event) {
    case "applied":
      return say`${writtenRef(meaning.resource)} is applied`;
    case "served":
    case "ready":
      return say`${writtenRef(meaning.resource)} is ready`;
    case "passed":
      return say`${writtenRef(meaning.resource)} passes its check`;
    case "open": {
      const wave = meaning.unit.waves.find(({ step }) => step === meaning.step);
      return wave && meaning.step > 0 ? say`${waveName(wave)} of ${meaning.unit.ref} starts` : undefined;
    }
    case "start":
      return say`${meaning.unit.ref} starts`;
    case "dry-run":
      return say`${meaning.unit.ref} passes its dry run`;
    case "done":
      return say`${meaning.unit.ref} is done`;
    default:
      return undefined;
  }
}

/** The cycle, read backwards from the provider: each line waits for the next. */
function pathOf(need: Need, structure: Structure): Message[] {
  const meanings = structure.cycles.get(need)?.path() ?? [];
  const steps = uniqueBy(
    meanings.map(describe).filter((step) => step !== undefined),
    plainText,
  );
  const [first, ...rest] = steps;
  if (!first) return [];
  const earlier = [...rest.reverse(), first];
  return [first, ...rest].map((step, index) => capitalised(say`${step} only after ${earlier[index] ?? first}.`));
}

function cycleOfUnits(needs: [Need, ...Need[]], structure: Structure): Draft {
  const [lead] = needs.sort((a, b) => compareText(consumingUnit(a).id, consumingUnit(b).id));
  const unit = consumingUnit(lead);
  const members = [...new Set(needs.map(({ consumer }) => consumer))] as [Need["consumer"], ...Need["consumer"][]];
  const problem = { rule: "deadlock", consumer: lead.consumer, provider: lead.offers[0].resource } as const;
  return {
    rule: "deadlock",
    when: "rebuild",
    severity: "error",
    reason: "dependency-cycle",
    unit,
    cause: problem.provider.ref,
    culprit: problem.provider,
    subjects: members,
    message: say`${consumersPhrase(members)} can never start: dependsOn leads round in a circle.`,
    path: pathOf(lead, structure),
    advice: CONTROLLERS[unit.controller].orderAdvice(problem),
    problems: () => [problem],
  };
}

function waitForLater(group: NeedGroup, structure: Structure): Draft {
  const [{ need, offer, order }] = group.readings;
  const provider = offer.resource;
  const guess = offer.confidence === "guess";
  const consumers = consumersOf(group);
  const here = order?.earlier && !order.providerFirst ? say` in ${waveName(order.earlier.wave)}` : "";
  const there = order?.later && !order.providerFirst && !order.dependency ? say` in ${waveName(order.later.wave)}` : "";
  const elsewhere = there || provider.unit === group.unit ? "" : say` in ${provider.unit.ref}`;
  const thing = say`${wantedPhrase(need, provider, structure)}${elsewhere}`;
  return {
    ...aboutGroup(group, "deadlock"),
    rule: "deadlock",
    when: "rebuild",
    severity: guess ? "warning" : "error",
    uncertain: guess,
    message: capitalised(
      say`${consumersPhrase(consumers)}${there ? here : ""} ${consumers.length > 1 ? "need" : "needs"} ${thing}${there}, which can only come afterwards.`,
    ),
    detail: say`On a fresh cluster ${group.unit.ref} never gets past this, and no retry helps. The need is known because ${offer.evidence}.`,
    path: pathOf(need, structure),
  };
}

export function deadlock(structure: Structure): Draft[] {
  const needs = [...structure.cycles.keys()].filter((need) => need.verdict === "deadlock" && !blocksOwnProvider(need));
  const circles = groupBy(
    needs.filter(({ type }) => type === "depends-on"),
    (need) => structure.cycles.get(need)?.id,
  );
  return [
    ...[...circles.values()].map((circle) => cycleOfUnits(circle, structure)),
    ...groupByCause(needs.filter(({ type }) => type !== "depends-on").map(readingOf)).map((group) =>
      waitForLater(group, structure),
    ),
  ];
}
