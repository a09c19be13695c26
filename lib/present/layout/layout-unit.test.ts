import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { layoutUnit, linkUnit } from "./layout-unit";
import { neighbourOf } from "./neighbour";
import { gateX, GRID } from "./scene";
import { sceneSvg } from "./scene-svg";
import { expectCleanPicture } from "@/e2e/support/layout/geometry";
import { anyHealth, anyStructure, need, node, view, viewOf, wave } from "@/e2e/support/layout/views";

const anyView = fc.tuple(anyStructure, anyHealth).map(([structure, health]) => viewOf(structure, health));
const faces = (layout) => layout.cards.map(({ eyebrow, mark }) => `${eyebrow}: ${mark.word}`);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("for any unit", () => {
  test("cards never overlap, and links run through none", () => {
    fc.assert(
      fc.property(anyView, fc.boolean(), (shown, unfold) =>
        expectCleanPicture(linkUnit(layoutUnit(shown, { unfold }), shown.needs, "n0")),
      ),
    );
  });

  test("every node is on exactly one card, in its own wave and lane", () => {
    fc.assert(
      fc.property(anyView, (shown) => {
        const { cards, cardOf, columns, lanes } = layoutUnit(shown, { unfold: true });
        const ids = [...shown.nodes, ...shown.outside].map(({ id }) => id);
        expect(cards.flatMap((card) => card.members).sort()).toEqual(ids.sort());
        const strays = shown.nodes.filter(({ id, wave, role }) => {
          const { x, y } = cardOf.get(id);
          const column = columns.find((candidate) => candidate.id === wave);
          const lane = lanes.find((candidate) => candidate.id === role);
          const inColumn = x >= column.x && x + GRID.cardWidth <= column.x + column.width;
          return !inColumn || y < lane.y || y + GRID.cardHeight > lane.y + lane.height;
        });
        expect(strays).toEqual([]);
      }),
    );
  });

  test("headings and gate labels each have room of their own", () => {
    fc.assert(
      fc.property(anyView, (shown) => {
        const { columns } = layoutUnit(shown);
        columns.slice(1).forEach((next, index) => {
          const column = columns[index];
          expect(gateX(column) - GRID.gateLabel / 2).toBeGreaterThan(column.x + column.width);
          expect(gateX(column) + GRID.gateLabel / 2).toBeLessThan(next.x);
        });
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
  const nodes = many(6, (index) => node(`c${index}`, { kind: "Certificate", state: index === 4 ? "failed" : "ready" }));
  expect(faces(layoutUnit(view([wave(0)], nodes)))).toEqual(["Certificate: not ready", "5 Certificates: ready"]);
});

test("a unit of 14,000 resources is a few cards, with the failing ones first and a word on the rest", () => {
  const nodes = many(14_000, (index) =>
    node(`r${index}`, { kind: `Kind${index % 500}`, state: index === 13_999 ? "failed" : "ready" }),
  );
  const layout = layoutUnit(view([wave(0)], nodes));
  expect(layout.cards.length).toBeLessThanOrEqual(32);
  expect(layout.cards[0].members).toEqual(["r13999"]);
  expect(layout.cards.at(-1).eyebrow).toMatch(/^13,\d{3} more of \d+ kinds$/);
  expect(layout.folded[0]).toMatch(/^13,999 resources folded into \d+ cards, failing first$/);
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
  expect(layoutUnit(shown, { unfold: true }).columns).toHaveLength(8);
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
  expect(linkUnit(layoutUnit(shown), shown.needs).links).toEqual([]);
  expect(linkUnit(layoutUnit(shown), shown.needs, "map").links).toMatchObject([{ from: "space", to: "map" }]);
});

test("a card shows both verdicts when the controller passes what is not ready", () => {
  const believed = { health: "Healthy", basis: "reported", check: "built-in" };
  const operator = node("operator", { state: "progressing", believed, mark: { as: "cause", severity: "error" } });
  const [card] = layoutUnit(view([wave(0)], [operator])).cards;
  expect(card).toMatchObject({ disproved: "Healthy", cause: true, mark: { tone: "bad", word: "not ready" } });
});

test("the SVG keeps markup in a name as text", () => {
  const svg = sceneSvg(linkUnit(layoutUnit(view([wave(0)], [node('<script>"&')])), []), "</title><img>");
  expect(svg).toContain("&#60;script&#62;&#34;&#38;");
  expect(svg).not.toMatch(/<script|<img/);
});
