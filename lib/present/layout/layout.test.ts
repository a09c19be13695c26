import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { ALL_WAVES } from "./cells";
import { chainOf } from "./chain";
import { linkScene } from "./choose-links";
import { layoutGrid } from "./layout-grid";
import { layoutStack } from "./layout-stack";
import { neighbourOf } from "./neighbour";
import { graphSvg } from "./scene-svg";
import { unitGraph } from "./unit-graph";
import { expectCleanPicture } from "@/e2e/support/layout/geometry";
import { anyHealth, anyStructure, need, node, view, viewOf, wave } from "@/e2e/support/layout/views";

const LAPTOP = { width: 1020, height: 540 };
const anyView = fc.tuple(anyStructure, anyHealth).map(([structure, health]) => viewOf(structure, health));
const anyRoom = fc.record({ width: fc.integer({ min: 700, max: 1_900 }), height: fc.integer({ min: 250, max: 900 }) });
const layoutUnit = (shown, options = {}) => layoutGrid(unitGraph(shown), { room: LAPTOP, ...options });
const linksOf = (shown, choice = {}) => linkScene(unitGraph(shown), layoutUnit(shown), choice).links;
const faces = (layout) => layout.cards.map(({ kind, mark }) => `${kind}: ${mark.word}`);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

fc.configureGlobal({ numRuns: 40 });
afterAll(fc.resetConfigureGlobal);

describe("for any unit", () => {
  test("cards never overlap, and links run through none, at any zoom and on a phone", () => {
    fc.assert(
      fc.property(anyView, anyRoom, fc.integer({ min: -1, max: 3 }), (shown, room, zoom) => {
        const graph = unitGraph(shown);
        for (const layout of [layoutGrid(graph, { room, zoom }), layoutStack(graph, { room: { ...room, width: 366 } })])
          expectCleanPicture(linkScene(graph, layout, { allNeeds: true }));
      }),
    );
  });

  test("the first view shows every wave, and no lane is empty", () => {
    fc.assert(
      fc.property(anyView, anyRoom, (shown, room) => {
        const { width, scale, lanes, cards } = layoutUnit(shown, { room });
        expect(Math.floor(width * scale)).toBeLessThanOrEqual(room.width);
        expect(lanes.filter((lane) => !cards.some(({ y }) => y > lane.y && y < lane.y + lane.height))).toEqual([]);
      }),
    );
  });

  test("every node is on exactly one card, in its own wave, and opening folds gives each its own", () => {
    fc.assert(
      fc.property(anyView, (shown) => {
        const open = [ALL_WAVES];
        let layout = layoutUnit(shown, { open });
        const ids = [...shown.nodes, ...shown.outside].map(({ id }) => id).sort();
        expect(layout.cards.flatMap((card) => card.members).sort()).toEqual(ids);
        for (let round = 0; round < 3; round++) {
          open.push(...layout.cards.flatMap(({ fold }) => fold ?? []));
          layout = layoutUnit(shown, { open });
        }
        expect(layout.cards.map(({ id }) => id).sort()).toEqual(ids);
        const strays = shown.nodes.filter(({ id, wave }) => {
          const { x, width } = layout.cardOf.get(id);
          const column = layout.columns.find((candidate) => candidate.id === wave);
          return x < column.x || x + width > column.x + column.width;
        });
        expect(strays).toEqual([]);
      }),
    );
  });

  test("waves and lanes stay put when only health changes", () => {
    const frame = ({ columns, lanes, width, height }) => ({
      width,
      height,
      lanes,
      columns: columns.map(({ id, x, width }) => ({ id, x, width })),
    });
    fc.assert(
      fc.property(anyStructure, anyHealth, anyHealth, (structure, before, after) => {
        expect(frame(layoutUnit(viewOf(structure, after)))).toEqual(frame(layoutUnit(viewOf(structure, before))));
      }),
    );
  });

  test("a failing node is never folded into a card that looks well", () => {
    fc.assert(
      fc.property(anyView, (shown) => {
        const { cardOf } = layoutUnit(shown);
        const hidden = shown.nodes.filter(
          ({ id, actual }) => actual.state === "failed" && cardOf.get(id).mark.tone !== "bad",
        );
        expect(hidden).toEqual([]);
      }),
    );
  });

  test("the arrow keys reach every card", () => {
    const directions = [
      { x: 1, y: 0 },
      { x: -1, y: 0 },
      { x: 0, y: 1 },
      { x: 0, y: -1 },
    ];
    fc.assert(
      fc.property(anyView, (shown) => {
        const { cards } = layoutUnit(shown);
        const reached = new Set(cards.slice(0, 1));
        for (const card of reached)
          for (const direction of directions) reached.add(neighbourOf(cards, card, direction) ?? card);
        expect(reached.size).toBe(cards.length);
      }),
    );
  });
});

test("siblings of one kind and state share a card, and a failing one steps out first", () => {
  const nodes = many(26, (index) =>
    node(`c${index}`, { kind: "Certificate", state: index === 4 ? "failed" : "ready" }),
  );
  expect(faces(layoutUnit(view([wave(0)], nodes)))).toEqual(["Certificate: not ready", "25 Certificates: ready"]);
});

test("a unit of 14,000 resources is a few cards, with the failing ones first and a word on the rest", () => {
  const nodes = many(14_000, (index) =>
    node(`r${index}`, { kind: `Kind${index % 500}`, state: index === 13_999 ? "failed" : "ready" }),
  );
  const layout = layoutUnit(view([wave(0)], nodes));
  expect(layout.cards.length).toBeLessThanOrEqual(60);
  expect(layout.cards[0].members).toEqual(["r13999"]);
  expect(layout.cards.at(-1).kind).toMatch(/^1\d,\d{3} more$/);
  expect(layoutUnit(view([wave(0)], nodes), { selected: "r499" }).cardOf.get("r499").members).toEqual(["r499"]);
});

test("a run of quiet waves shares a column, shows its worst state, and unfolds", () => {
  const waves = many(8, (index) => wave(index, { state: index === 3 ? "failed" : "done" }));
  const shown = view(
    waves,
    many(8, (index) => node(`n${index}`, { wave: index, role: index === 5 ? "operator" : "other" })),
  );
  expect(layoutUnit(shown).columns.map(({ title, mark }) => `${title}: ${mark.word}`)).toEqual([
    "Wave 0 to 4: failed",
    "Wave 5: done",
    "Wave 6 to 7: done",
  ]);
  expect(layoutUnit(shown, { open: [ALL_WAVES] }).columns).toHaveLength(8);
});

test("a gate that leaks is never folded away", () => {
  const waves = many(8, (index) => wave(index, index === 2 ? { gate: { verdict: "leaks", why: "" } } : {}));
  const { columns } = layoutUnit(
    view(
      waves,
      many(8, (index) => node(`n${index}`, { wave: index })),
    ),
  );
  expect(columns.map(({ gateAfter, gate }) => [gateAfter, gate.verdict])).toEqual([
    ["Sync:2", "leaks"],
    ["Sync:7", "holds"],
  ]);
});

test("a commonplace need that is in order is drawn only for the selected node", () => {
  const nodes = [node("space", { kind: "Namespace" }), node("map", { wave: 1 })];
  const shown = view([wave(0), wave(1)], nodes, [need("space", "map", { type: "namespace", verdict: "guaranteed" })]);
  expect(linksOf(shown)).toEqual([]);
  expect(linksOf(shown, { lit: "map" })).toMatchObject([{ from: "space", to: "map" }]);
});

test("a card shows both verdicts when the controller passes what is not ready", () => {
  const believed = { health: "Healthy", basis: "reported", check: "built-in" };
  const operator = node("operator", { state: "progressing", believed, mark: { as: "cause", severity: "error" } });
  const [card] = layoutUnit(view([wave(0)], [operator])).cards;
  expect(card).toMatchObject({ disproved: "Healthy", cause: true, mark: { tone: "bad", word: "not ready" } });
});

test("each step of zoom gives cards another line", () => {
  const shown = view(
    [wave(0)],
    many(90, (index) => node(`app${index}`, { child: `app${index}` })),
  );
  expect([0, 1, 2, 3].map((zoom) => layoutUnit(shown, { zoom }).density.lines)).toEqual([1, 2, 3, 4]);
});

test("every authored edge is drawn between cards of their own, with whether it waits, among any number of needs", () => {
  const nodes = many(200, (index) => node(`n${index}`, { wave: index < 180 ? 0 : 1, child: `n${index}` }));
  const gate = (index) => ({ verdict: index % 2 ? "holds" : "leaks", why: "" });
  const authored = many(20, (index) => need(`n${160 + index}`, `n${180 + index}`, { gate: gate(index) }));
  const shown = view([wave(0), wave(1)], nodes, [...many(199, (index) => need("n0", `n${index + 1}`)), ...authored]);
  expect(
    linksOf(shown)
      .map(({ from, to, kind }) => `${from} ${to} ${kind}`)
      .sort(),
  ).toEqual(many(20, (index) => `n${160 + index} n${180 + index} ${index % 2 ? "waits" : "does-not-wait"}`));
});

test("a chain is what its seed waits for and what waits for it, and not what else those need", () => {
  const needs = [need("n0", "n1"), need("n1", "n2"), need("n2", "n3"), need("n4", "n3"), need("n0", "n5")];
  const graph = unitGraph(
    view(
      [wave(0)],
      many(30, (index) => node(`n${index}`)),
      needs,
    ),
  );
  expect(chainOf(graph, ["n2"])).toMatchObject({
    before: 2,
    after: 1,
    graph: { items: many(4, (index) => ({ id: `n${index}` })) },
  });
  expect(chainOf(graph, ["n9"])).toBeUndefined();
});

test("the SVG keeps markup in a name as text", () => {
  const svg = graphSvg(unitGraph(view([wave(0)], [node('<script>"&')])), { title: "</title><img>", lines: ["<img>"] });
  expect(svg).toContain("&#60;script&#62;&#34;&#38;");
  expect(svg).not.toMatch(/<script|<img/);
});
