import type { NodeReport } from "@/lib/model/report";
import { believedMark, type Mark } from "@/lib/view/marks";
import { isFalselyPassed, urgencyOf } from "./node-mark";
import type { UnplacedCard } from "./scene";
import { figure, shortKind } from "@/lib/view/words";

type Node = NodeReport<string>;

/** Nodes that share a card. The first is the worst, and speaks for the rest. */
interface Pile {
  nodes: [Node, ...Node[]];
  mark: Mark;
}

const FOLD_FROM = 3;

/** Enough for each kind, and one to spare so that a failing sibling can step out of its fold. */
export function slotsWanted(nodes: readonly Node[]): number {
  const kinds = new Map<string, number>();
  let slots = 0;
  for (const node of nodes) {
    if (node.child) slots++;
    else kinds.set(node.ref.kind, (kinds.get(node.ref.kind) ?? 0) + 1);
  }
  let spare = 0;
  for (const count of kinds.values()) {
    slots += count < FOLD_FROM ? count : 1;
    if (count >= FOLD_FROM) spare = 1;
  }
  return slots + spare;
}

function pluralKind(kind: string): string {
  if (/[^aeiou]y$/.test(kind)) return `${kind.slice(0, -1)}ies`;
  if (/(ss|us|x|ch|sh)$/.test(kind)) return `${kind}es`;
  return kind.endsWith("s") ? kind : `${shortKind(kind)}s`;
}

function pileUp(nodes: readonly Node[], markFor: (node: Node) => Mark): Pile[] {
  const piles = new Map<string, Pile>();
  for (const node of nodes) {
    const mark = markFor(node);
    // A unit is a place to go, so it keeps a card of its own while there is room.
    const key = node.child ? node.id : `${node.ref.kind} ${mark.tone} ${mark.word} ${node.mark?.as} ${node.inferred}`;
    const pile = piles.get(key);
    if (pile) pile.nodes.push(node);
    else piles.set(key, { nodes: [node], mark });
  }
  return [...piles.values()];
}

function namesOf(nodes: readonly Node[]): string {
  return nodes
    .slice(0, 3)
    .map((node) => node.ref.name)
    .join(", ");
}

function cardOf({ nodes, mark }: Pile): UnplacedCard {
  const [first] = nodes;
  const alone = nodes.length === 1;
  const kind = alone ? shortKind(first.ref.kind) : `${figure(nodes.length)} ${pluralKind(first.ref.kind)}`;
  const remark = first.hook ? "hook" : first.inferred && first.inferred !== mark.word && first.inferred;
  return {
    id: first.id,
    members: nodes.map((node) => node.id),
    eyebrow: remark ? `${kind} · ${remark}` : kind,
    title: namesOf(nodes),
    mark,
    disproved: isFalselyPassed(first)
      ? first.believed?.health === "Healthy"
        ? believedMark(first.believed).word
        : "Passed"
      : undefined,
    cause: first.mark?.as === "cause",
    inferred: first.inferred !== undefined,
    opens: alone ? first.child : undefined,
  };
}

function overflowCard(worst: Pile, piles: readonly Pile[]): UnplacedCard {
  const nodes = piles.flatMap((pile) => pile.nodes);
  const kinds = new Set(piles.map((pile) => pile.nodes[0].ref.kind));
  const alike = piles.reduce((sum, pile) => sum + (pile.mark.word === worst.mark.word ? pile.nodes.length : 0), 0);
  const share = alike === nodes.length ? "" : `${figure(alike)} of them: `;
  return {
    id: worst.nodes[0].id,
    members: nodes.map((node) => node.id),
    eyebrow: `${figure(nodes.length)} more ${kinds.size === 1 ? pluralKind(worst.nodes[0].ref.kind) : `of ${kinds.size} kinds`}`,
    title: namesOf(nodes),
    mark: { ...worst.mark, word: share + worst.mark.word },
  };
}

/** Turns the nodes of one wave and lane into at most `slots` cards. What is failing is the last to be folded away. */
export function foldCell(nodes: readonly Node[], slots: number, markFor: (node: Node) => Mark): UnplacedCard[] {
  const folded = pileUp(nodes, markFor);
  const spread = folded.flatMap((pile): Pile[] =>
    pile.nodes.length < FOLD_FROM ? pile.nodes.map((node) => ({ nodes: [node], mark: pile.mark })) : [pile],
  );
  const piles = spread.length <= slots ? spread : folded;
  if (nodes.length > slots) piles.sort((a, b) => urgencyOf(a.nodes[0], a.mark) - urgencyOf(b.nodes[0], b.mark));
  const firstLeftOver = piles[slots - 1];
  if (piles.length <= slots || !firstLeftOver) return piles.map(cardOf);
  return [...piles.slice(0, slots - 1).map(cardOf), overflowCard(firstLeftOver, piles.slice(slots - 1))];
}
