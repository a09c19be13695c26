import type { NeedReport } from "@/lib/model/report";
import { toneRank } from "@/lib/view/marks";
import type { Card, Link } from "./scene";

type Need = NeedReport<string>;

const MOST_LINKS = 48;
/** Needs that are not broken are drawn only while the picture stays this calm. */
const CALM_LINKS = 14;
/** Nearly everything needs these, so they say little until something is wrong with them. */
const COMMONPLACE = ["namespace", "service-account", "config-map"];

const WEIGHT = { broken: 1, risky: 2, telling: 3, commonplace: 4 };

function linkOf(need: Need, from: Card, to: Card): Link {
  const broken = need.brokenNow === true || need.verdict === "deadlock";
  const harmful = need.verdict === "race" && from.mark.tone !== "ok" && toneRank(to.mark.tone) <= toneRank("warn");
  const unsure = need.type === "makes" || need.verdict === "unknown";
  return {
    from: from.id,
    to: to.id,
    tone: broken && to.mark.tone === "bad" ? "bad" : broken || harmful ? "warn" : "idle",
    line: broken ? "solid" : unsure ? "dotted" : need.verdict === "race" ? "dashed" : "solid",
    label: need.why,
  };
}

function weightOf(need: Need): number {
  if (need.brokenNow || need.verdict === "deadlock") return WEIGHT.broken;
  if (need.verdict === "race") return WEIGHT.risky;
  return COMMONPLACE.includes(need.type) ? WEIGHT.commonplace : WEIGHT.telling;
}

/** One link for each pair of cards: those of the selected card, those that are wrong, and others while there is room. */
export function chooseLinks(needs: readonly Need[], cardOf: ReadonlyMap<string, Card>, selected: Card | undefined) {
  const pairs = new Map<Card, Map<Card, Need>>();
  for (const need of needs) {
    const from = cardOf.get(need.provider);
    const to = cardOf.get(need.consumer);
    if (!from || !to || from === to) continue;
    const targets = pairs.get(from) ?? new Map<Card, Need>();
    pairs.set(from, targets);
    const known = targets.get(to);
    if (!known || weightOf(need) < weightOf(known)) targets.set(to, need);
  }
  const candidates = [...pairs]
    .flatMap(([from, targets]) => [...targets].map(([to, need]) => ({ from, to, need, weight: weightOf(need) })))
    .sort((a, b) => a.weight - b.weight);
  const own = candidates.filter(({ from, to }) => from === selected || to === selected).slice(0, MOST_LINKS);
  const broken = candidates.filter(({ weight }) => weight === WEIGHT.broken);
  // The arrow from the cause would drown among a card's other needs.
  const blamed = new Set(broken.filter(({ from }) => from.cause).map(({ to }) => to));
  const telling = candidates.filter(({ from, to, weight }) =>
    blamed.has(to) ? from.cause : weight < WEIGHT.commonplace,
  );
  const crowded = telling.length > CALM_LINKS && own.length > 0;
  const usual = telling.filter(({ weight }, index) =>
    weight === WEIGHT.broken ? index < MOST_LINKS : !crowded && index < CALM_LINKS,
  );
  const links = [...new Set([...usual, ...own])].map(({ need, from, to }) => linkOf(need, from, to));
  // The worst is drawn last, on top.
  return { links: links.sort((a, b) => toneRank(b.tone) - toneRank(a.tone)), hidden: candidates.length - links.length };
}
