import { isAuthored, LINK_KINDS, type Edge, type Graph } from "./graph";
import { routeLinks } from "./route-links";
import type { Card, Layout, Scene } from "./scene";

const MOST_BROKEN = 48;
const MOST_ASKED = 400;

/** The worst edge between two cards, once for the authored order and once for needs. */
export interface Pair {
  from: Card;
  to: Card;
  edge: Edge;
}

const RANKS = new Map(LINK_KINDS.map((kind, index) => [kind, index]));
const rankOf = ({ kind, quiet }: Edge) => (RANKS.get(kind) ?? 0) + (quiet ? RANKS.size : 0);
const isBroken = ({ edge }: Pair) => edge.kind === "broken" || edge.kind === "held";

/** Worst first. A need that an authored edge covers is left to that edge, unless it is broken. */
export function pairsOf({ edges }: Graph, { cardOf }: Layout): Pair[] {
  const found = new Map<Card, Map<Card, { authored?: Edge; need?: Edge }>>();
  for (const edge of edges) {
    const [from, to] = [cardOf.get(edge.from), cardOf.get(edge.to)];
    if (!from || !to || from === to) continue;
    const targets = found.get(from) ?? new Map<Card, { authored?: Edge; need?: Edge }>();
    const worst = targets.get(to) ?? {};
    found.set(from, targets.set(to, worst));
    const sort = isAuthored(edge) ? "authored" : "need";
    const known = worst[sort];
    if (!known || rankOf(edge) < rankOf(known)) worst[sort] = edge;
  }
  const pairs: Pair[] = [];
  for (const [from, targets] of found)
    for (const [to, { authored, need }] of targets) {
      if (authored) pairs.push({ from, to, edge: authored });
      if (need && (!authored || isBroken({ from, to, edge: need }))) pairs.push({ from, to, edge: need });
    }
  return pairs.sort((a, b) => rankOf(a.edge) - rankOf(b.edge));
}

/** The needs that are broken, and the others only as far as the picture stays calm. */
function usualNeeds(needs: readonly Pair[], room: number): Pair[] {
  // The arrow from the cause would drown among a card's other needs.
  const blamed = new Set(needs.filter((pair) => isBroken(pair) && pair.from.cause).map(({ to }) => to));
  const telling = needs.filter(({ from, to, edge }) => (blamed.has(to) ? from.cause : !edge.quiet));
  const others = telling.filter((pair) => !isBroken(pair));
  const calm = others.length <= room ? others : others.filter(({ edge }) => edge.kind === "harmful").slice(0, room);
  return [...telling.filter(isBroken).slice(0, MOST_BROKEN), ...calm];
}

export interface LinkChoice {
  /** The id of a card whose links are all drawn. */
  lit?: string;
  allNeeds?: boolean;
}

/** Draws every authored edge, the needs that matter, and those that are asked for. */
export function linkScene(
  graph: Graph,
  layout: Layout,
  choice: LinkChoice = {},
  pairs = pairsOf(graph, layout),
): Scene {
  const authored = pairs.filter(({ edge }) => isAuthored(edge));
  const needs = pairs.filter(({ edge }) => !isAuthored(edge));
  const asked = needs.filter(({ from, to }) => choice.allNeeds || from.id === choice.lit || to.id === choice.lit);
  const usual = usualNeeds(needs, Math.max(0, graph.calmLinks - authored.length));
  const drawn = new Set([...authored, ...usual, ...asked.slice(0, MOST_ASKED)]);
  // The worst is drawn last, on top.
  const links = routeLinks(layout, pairs.filter((pair) => drawn.has(pair)).reverse());
  return { ...layout, links, hiddenLinks: needs.length - usual.length };
}
