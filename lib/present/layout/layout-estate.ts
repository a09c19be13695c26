import { groupBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import type { UnitSummary, Verdict } from "@/lib/model/report";
import { clamp } from "./clamp";
import { toneRank } from "@/lib/view/marks";
import { routeLinks } from "./route-links";
import { GRID, spanOf, type Column, type Link, type Scene, type UnplacedCard } from "./scene";
import { unitMark } from "./unit-mark";
import { figure, operatorName, unitCount } from "@/lib/view/words";

type Unit = UnitSummary<string>;

const MOST_ROWS = 9;
/** From this many cards on, units stand on both sides of the operators. */
const BOTH_SIDES_FROM = 4;
const COLUMN_GAP = { least: 64, most: 290 };
const WIDE_FROM = 760;
const LINES: Record<Verdict, Link["line"]> = {
  guaranteed: "solid",
  race: "dashed",
  deadlock: "solid",
  unknown: "dotted",
};

/** Piles come worst first, and those that do not fit share the last card. */
function cardsOf(piles: Unit[][], room: number, side: string, describe: (unit: Unit) => string): UnplacedCard[] {
  const fitting = piles.length > room ? [...piles.slice(0, room - 1), piles.slice(room - 1).flat()] : piles;
  return fitting.flatMap((pile) => {
    const [first] = pile;
    if (!first) return [];
    const mark = unitMark(first);
    const alike = pile.filter((unit) => unitMark(unit).word === mark.word).length;
    const share = alike < pile.length ? `${figure(alike)} of them: ` : "";
    const names = pile.slice(0, 3).map((unit) => unit.ref.name);
    return {
      id: `${side} ${first.id}`,
      members: pile.map((unit) => unit.id),
      eyebrow: pile.length === 1 ? describe(first) : `${figure(pile.length)} units`,
      title: names.join(", "),
      mark: { ...mark, word: pile.length === 1 ? first.status : share + mark.word },
    };
  });
}

function providerCards(units: readonly Unit[]): UnplacedCard[] {
  const needs = groupBy(
    units.flatMap((unit) => unit.needs),
    (need) => need.unit,
  );
  const describe = ({ id, ref }: Unit) => {
    const names = new Set(needs.get(id)?.map(({ operator }) => operatorName(operator)));
    return names.size === 1 && names.has(ref.name) ? ref.kind : [...names].join(", ");
  };
  // Among those in one state, what is needed most is the last to be folded.
  const rank = (unit: Unit) => Math.min(toneRank(unitMark(unit).tone), toneRank("busy"));
  const demand = ({ id }: Unit) => needs.get(id)?.length ?? 0;
  return cardsOf(
    units
      .filter(demand)
      .sort((a, b) => rank(a) - rank(b) || demand(b) - demand(a))
      .map((unit) => [unit]),
    MOST_ROWS,
    "provider",
    describe,
  );
}

/** Units that need the same, and are in the same state, share a card. */
function consumerCards(consumers: readonly Unit[], sides: number): UnplacedCard[] {
  const keyOf = (unit: Unit) =>
    [unitMark(unit).word, ...new Set(unit.needs.map((need) => `${need.unit} ${need.verdict}`))].sort().join();
  return cardsOf([...groupBy(consumers, keyOf).values()], sides * MOST_ROWS, "consumer", (unit) => unit.ref.kind);
}

const byMember = (cards: readonly UnplacedCard[]) =>
  new Map(cards.flatMap((card) => card.members.map((id) => [id, card] as const)));

function linksOf(
  units: readonly Unit[],
  providers: readonly UnplacedCard[],
  consumers: readonly UnplacedCard[],
): Link[] {
  const [providerOf, consumerOf] = [byMember(providers), byMember(consumers)];
  const links = new Map<string, Link>();
  for (const unit of units) {
    for (const { unit: provider, operator, verdict } of unit.needs) {
      const from = providerOf.get(provider);
      const to = consumerOf.get(unit.id);
      if (!from || !to) continue;
      const known = links.get(`${from.id} ${to.id}`);
      if (known && (known.line !== "solid" || known.tone === "bad")) continue;
      const broken = verdict === "deadlock" || (from.mark.tone === "bad" && to.mark.tone === "bad");
      const harmful = verdict === "race" && from.mark.tone !== "ok" && to.mark.tone === "warn";
      const tone = broken ? "bad" : harmful ? "warn" : "idle";
      const label = `${unit.ref.name} needs ${operatorName(operator)}: ${verdict}`;
      links.set(`${from.id} ${to.id}`, { from: from.id, to: to.id, tone, line: LINES[verdict], label });
    }
  }
  return [...links.values()].sort((a, b) => toneRank(b.tone) - toneRank(a.tone));
}

/** Each unit stands level with what it needs, as far as it can, so that few links cross. */
function sidesOf(
  consumers: readonly UnplacedCard[],
  providers: readonly UnplacedCard[],
  links: readonly Link[],
  sides: number,
): UnplacedCard[][] {
  const linksTo = groupBy(links, (link) => link.to);
  const level = ({ id }: UnplacedCard) => {
    const rows = linksTo.get(id)?.map(({ from }) => providers.findIndex((provider) => provider.id === from)) ?? [0];
    return rows.reduce((sum, row) => sum + row) / rows.length;
  };
  const sorted = consumers.toSorted((a, b) => level(a) - level(b));
  if (sides === 1 || sorted.length < BOTH_SIDES_FROM) return [[], sorted];
  return [1, 0].map((side) => sorted.filter((_, index) => index % 2 === side));
}

/** Which units need which operators. `units` come worst first, and the picture tries to fit `room`. */
export function layoutEstate(units: readonly Unit[], room = Infinity): Scene {
  const sides = room < WIDE_FROM ? 1 : 2;
  const needy = units.filter((unit) => unit.needs.length > 0);
  const providers = providerCards(units);
  const consumers = consumerCards(needy, sides);
  const links = linksOf(needy, providers, consumers);
  const [left = [], right = []] = sidesOf(consumers, providers, links, sides);
  const stacks = [left, providers, right].filter((stack) => stack.length > 0);

  const heightOf = (stack: readonly UnplacedCard[]) => spanOf(stack.length, GRID.cardHeight, GRID.rowGap);
  const height = Math.max(0, ...stacks.map(heightOf));
  const spare = (room - 2 * GRID.right - stacks.length * GRID.cardWidth) / Math.max(1, stacks.length - 1);
  const gap = Math.floor(clamp(spare, COLUMN_GAP.least, COLUMN_GAP.most));
  const xOf = (column: number) => GRID.right + column * (GRID.cardWidth + gap);
  const columns = stacks.map((stack, index): Column => {
    const note = unitCount(stack.flatMap((card) => card.members).length);
    const title = stack === providers ? "Operators and CRDs" : "Units that need them";
    return { id: String(index), x: xOf(index), width: GRID.cardWidth, title, note };
  });
  const cards = stacks.flatMap((stack, column) => {
    const top = GRID.header + GRID.laneGap + (height - heightOf(stack)) / 2;
    return stack.map((card, row) => ({ ...card, x: xOf(column), y: top + row * (GRID.cardHeight + GRID.rowGap) }));
  });
  const apart = units.length - byMember(cards).size;
  const piles = cards.filter((card) => card.members.length > 1);
  return {
    width: 2 * GRID.right + spanOf(stacks.length, GRID.cardWidth, gap),
    height: GRID.header + height + 2 * GRID.laneGap,
    columns,
    lanes: [],
    cards,
    links: routeLinks(cards, links),
    folded: [
      ...(piles.length > 0
        ? [`${figure(byMember(piles).size)} units folded into ${countOf(piles.length, "card")}`]
        : []),
      ...(apart > 0 ? [`${unitCount(apart)} with no shared operator not drawn`] : []),
    ],
  };
}
