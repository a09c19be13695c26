import { groupBy } from "@/lib/base/collections";
import { toneRank } from "@/lib/view/marks";
import { figure } from "@/lib/view/words";
import type { Item } from "./graph";
import type { UnplacedCard } from "./scene";

/** Items that share a card. The first speaks for the rest. */
type Pile = [Item, ...Item[]];

const FOLD_FROM = 3;
/** How many cards one click brings out of a fold. */
const PAGE = 120;

/** Up to this many items are drawn one by one. */
export const FEW_ITEMS = 16;

export interface Folding {
  /** These keep a card of their own. */
  pinned: ReadonlySet<string>;
  /** The keys of the folds that were opened, once for each click. */
  open: readonly string[] | "all";
  /** There are so few items that none shares a card while there is room. */
  spreads: boolean;
}

/** Enough for each pile, and one to spare so that a failing sibling can step out of its fold. It ignores health. */
export function slotsWanted(items: readonly Item[], pinned: Folding["pinned"]): number {
  const piles = new Map<string, number>();
  let slots = 0;
  for (const { id, pile } of items) {
    if (pile === undefined || pinned.has(id)) slots++;
    else piles.set(pile, (piles.get(pile) ?? 0) + 1);
  }
  let spare = 0;
  for (const count of piles.values()) {
    slots += count < FOLD_FROM ? count : 1;
    if (count >= FOLD_FROM) spare = 1;
  }
  return slots + spare;
}

function plural(kind: string): string {
  if (/[^aeiou]y$/.test(kind)) return `${kind.slice(0, -1)}ies`;
  if (/(ss|us|x|ch|sh)$/.test(kind)) return `${kind}es`;
  return kind.endsWith("s") ? kind : `${kind}s`;
}

const singly = (items: readonly Item[]) => items.map((item): Pile => [item]);

const urgencyOf = ([{ mark, cause }]: Pile) => Math.min(toneRank(mark.tone), toneRank("idle")) * 2 + (cause ? 0 : 1);

/** It stays the same when a pile's state changes, so that what was opened stays open. */
const pileKey = ([{ column, lane, pile }]: Pile) => `${column}~${lane}~${pile}`;

function foldCard(items: Pile, fold: string, isRest: boolean): UnplacedCard {
  const [first] = items;
  const isOneKind = !first.opens && items.every(({ kind }) => kind === first.kind);
  const alike = items.filter(({ mark }) => mark.word === first.mark.word).length;
  return {
    ...first,
    members: items.map(({ id }) => id),
    fold,
    isRest,
    kind: [figure(items.length), isRest && "more", isOneKind ? plural(first.kind) : !isRest && "apps"]
      .filter(Boolean)
      .join(" "),
    name: [...new Set(items.slice(0, 12).map(({ name, short }) => short ?? name))].slice(0, 3).join(", "),
    mark: alike === items.length ? first.mark : { ...first.mark, word: `${figure(alike)} of them: ${first.mark.word}` },
    remark: isRest || first.opens ? undefined : first.remark,
    short: undefined,
    note: undefined,
    opens: undefined,
    disproved: isRest ? undefined : first.disproved,
    aside: items.every(({ aside }) => aside),
  };
}

const cardOf = (pile: Pile): UnplacedCard =>
  pile.length > 1 ? foldCard(pile, pileKey(pile), false) : { ...pile[0], members: [pile[0].id] };

/** Small piles, and those of units, are spread out while there is room, worst first. */
function spreadOut(piles: readonly Pile[], slots: number): Pile[] {
  let spare = slots - piles.length;
  const spread = new Set<Pile>();
  for (const pile of piles.toSorted((a, b) => urgencyOf(a) - urgencyOf(b) || a.length - b.length)) {
    if ((pile.length >= FOLD_FROM && !pile[0].opens) || pile.length - 1 > spare) continue;
    spare -= pile.length - 1;
    spread.add(pile);
  }
  return piles.flatMap((pile) => (spread.has(pile) ? singly(pile) : [pile]));
}

/**
 * Turns the items of one wave and lane into `slots` cards at most, and more for each fold that was opened. What is
 * failing is the last to be folded away.
 */
export function foldCell(items: readonly Item[], slots: number, { pinned, open, spreads }: Folding): UnplacedCard[] {
  const [first] = items;
  if (!first || open === "all" || (spreads && items.length <= slots)) return singly(items).map(cardOf);
  const pagesOf = (key: string) => open.filter((opened) => opened === key).length * PAGE;
  const restKey = `${first.column}~${first.lane}`;
  const room = slots + pagesOf(restKey);

  const keyOf = ({ id, pile, mark, cause, inferred, aside }: Item) =>
    pile === undefined || pinned.has(id) ? id : `${pile} ${mark.tone} ${mark.word} ${cause} ${inferred} ${aside}`;
  const piles = spreadOut([...groupBy(items, keyOf).values()], room);
  const rank = (pile: Pile) => (pinned.has(pile[0].id) ? -1 : urgencyOf(pile));
  piles.sort((a, b) => urgencyOf(a) - urgencyOf(b));
  const least = piles.filter((pile) => rank(pile) < 0).length;
  const keeps = piles.length <= room ? room : Math.max(least, room - 1);
  const kept = new Set(piles.toSorted((a, b) => rank(a) - rank(b)).slice(0, keeps));

  const cards = piles.flatMap((pile) => {
    if (!kept.has(pile)) return [];
    const shown = pagesOf(pileKey(pile));
    const [next, ...others] = pile.slice(shown);
    return [...singly(pile.slice(0, shown)), ...(next ? [[next, ...others] satisfies Pile] : [])].map(cardOf);
  });
  const [worst, ...rest] = piles
    .filter((pile) => !kept.has(pile))
    .sort(([a], [b]) => toneRank(a.mark.tone) - toneRank(b.mark.tone))
    .flat();
  if (!worst) return cards;
  return [...cards, rest.length > 0 ? foldCard([worst, ...rest], restKey, true) : cardOf([worst])];
}
