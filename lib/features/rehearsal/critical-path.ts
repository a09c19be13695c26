import { say, type Message } from "@/lib/model/message";
import { providerPhrase, waveName } from "@/lib/analysis/wording/phrases";
import type { Structure } from "@/lib/analysis/structure/structure";
import { textOf } from "@/lib/view/to-text";
import type { Link } from "./model";
import type { RehearsalView } from "./views";

function describe({ milestone, before }: Link, structure: Structure): Message {
  const { ref, waves } = milestone.unit;
  switch (milestone.event) {
    case "started":
      return say`${ref} starts`;
    case "retried":
      return say`${ref} starts attempt ${milestone.attempt}`;
    case "failed":
      return say`${ref} fails attempt ${milestone.attempt}`;
    case "applied": {
      const wave = waves.length > 1 ? waves.find(({ step }) => step === milestone.step) : undefined;
      const what = !wave || wave.phase === "Apply" ? "its resources" : waveName(wave);
      let first = before;
      while (first?.milestone.event === "applied" && first.milestone.unit === milestone.unit) first = first.before;
      return say`${ref} applies ${what}${first?.milestone.event === "retried" ? `, in attempt ${first.milestone.attempt}` : ""}`;
    }
    case "served":
      return say`${providerPhrase(milestone.resource, structure)} has created its APIs`;
    case "ready":
      return say`${providerPhrase(milestone.resource, structure)} is ready`;
  }
}

/** Where a unit waits for nothing else, only its end, its first failure and its slow steps are worth telling. */
function isWorthTelling(
  { milestone: { unit, event }, at, before }: Link,
  index: number,
  links: readonly Link[],
): boolean {
  const isOwn = (link: Link | undefined) => link?.milestone.unit === unit && !("resource" in link.milestone);
  if (event === "served" || event === "ready" || !isOwn(links[index + 1])) return true;
  const failedBefore = links.slice(0, index).some((link) => isOwn(link) && link.milestone.event === "failed");
  return event === "failed" && (!failedBefore || at > (before?.at ?? at));
}

/** The chain of waits that ends in a link, from the start. */
export function criticalPath(last: Link | undefined, structure: Structure): RehearsalView["criticalPath"] {
  const links: Link[] = [];
  for (let link = last; link; link = link.before) links.push(link);
  return links
    .reverse()
    .filter(isWorthTelling)
    .map((link) => ({
      at: link.at,
      unit: link.milestone.unit.id,
      text: textOf(describe(link, structure)).replace(/^the /, "The "),
    }));
}
