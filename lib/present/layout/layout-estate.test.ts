import fc from "fast-check";
import { expect, test } from "vitest";
import { layoutEstate } from "./layout-estate";
import { expectCleanPicture } from "@/e2e/support/layout/geometry";
import { unit } from "@/e2e/support/layout/views";

const needOf = (provider, verdict = "race") => ({
  unit: provider,
  operator: { name: `${provider}-operator` },
  verdict,
});

test("any estate, with cycles too, gives a clean picture that holds every unit with a need", () => {
  const anyNeeds = fc.array(fc.array(fc.nat(25), { maxLength: 3 }), { minLength: 26, maxLength: 120 });
  fc.assert(
    fc.property(anyNeeds, fc.integer({ min: 300, max: 1_400 }), (needs, room) => {
      const units = needs.map((providers, index) =>
        unit(`u${index}`, { needs: providers.map((other) => needOf(`u${other}`)) }),
      );
      const scene = layoutEstate(units, room);
      expectCleanPicture(scene);
      const drawn = new Set(scene.cards.flatMap((card) => card.members));
      expect(units.filter(({ id, needs }) => needs.length > 0 && !drawn.has(id))).toEqual([]);
    }),
  );
});

test("operators come first, and units that need the same in the same state share a card", () => {
  const needs = [needOf("certs")];
  const units = [
    unit("shop", { needs, state: "failing", status: "ran ahead" }),
    unit("certs"),
    unit("a", { needs }),
    unit("b", { needs }),
    unit("alone"),
  ];
  const { cards, links, folded } = layoutEstate(units);
  expect(cards.map(({ eyebrow, title }) => `${eyebrow} / ${title}`)).toEqual([
    "certs-operator / certs",
    "Application / shop",
    "2 units / a, b",
  ]);
  expect(links.map(({ from, to }) => [from, to])).toEqual([
    ["provider certs", "consumer shop"],
    ["provider certs", "consumer a"],
  ]);
  expect(folded).toContain("1 unit with no shared operator not drawn");
});
