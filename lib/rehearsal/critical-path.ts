import { say, type Message } from "../model/message";
import { capitalised, providerPhrase, waveName } from "../rules/phrases";
import type { Structure } from "../structure/structure";
import { textOf } from "../view/to-text";
import type { Link, Milestone } from "./model";
import type { RehearsalView } from "../api/rehearsal-views";

function describe(milestone: Milestone, structure: Structure): Message {
  const { ref, waves } = milestone.unit;
  switch (milestone.event) {
    case "started":
      return say`${ref} starts`;
    case "retried":
      return say`${ref} starts attempt ${milestone.attempt}`;
    case "failed":
      return say`${ref} fails attempt ${milestone.attempt}`;
    case "applied": {
      const wave = waves.find(({ step }) => step === milestone.step);
      return say`${ref} applies ${wave && waves.length > 1 ? waveName(wave) : "its resources"}`;
    }
    case "served":
      return say`${providerPhrase(milestone.resource, structure)} has created its APIs`;
    case "ready":
      return say`${providerPhrase(milestone.resource, structure)} is ready`;
  }
}

/** The chain of waits that ends in a link, from the start. */
export function criticalPath(last: Link | undefined, structure: Structure): RehearsalView["criticalPath"] {
  const links: Link[] = [];
  for (let link = last; link; link = link.before) links.push(link);
  const isRepeat = (link: Link, index: number) => {
    const { unit, event } = link.milestone;
    const later = links[index - 1];
    // A start says nothing that the apply in the same instant does not, and like failures are told by their ends.
    if (later?.milestone.unit === unit && later.at === link.at && (event === "started" || event === "retried"))
      return event === "started" || later.milestone.event === "failed";
    const failsAgain = (other: Link) => other.milestone.event === "failed" && other.milestone.unit === unit;
    return links.slice(0, index).some(failsAgain) && links.slice(index + 1).some(failsAgain);
  };
  return links
    .filter((link, index) => !isRepeat(link, index))
    .reverse()
    .map(({ at, milestone }) => ({
      at,
      unit: milestone.unit.id,
      text: textOf(capitalised(describe(milestone, structure))),
    }));
}
