import { expect, test } from "vitest";
import { branchesOf } from "./unit-branches";
import { outlineOf } from "./unit-outline";

function unit(id: string, parent?: string, state = "ready") {
  const [kind, namespace, name] = id.split("/");
  return { id, ref: { kind, namespace, name }, parent, state };
}

const lines = (units, choices = {}) =>
  outlineOf(branchesOf(units), choices).map(({ branch: { label, distinction, worst }, depth, rest }) =>
    "  ".repeat(depth).concat(rest ? `${rest} more` : [label, distinction, worst.state].filter(Boolean).join(", ")),
  );

const family = (root: string, names: string[]) => [
  unit(`App/cd/${root}`),
  ...names.map((name) => unit(`App/cd/${name}`, `App/cd/${root}`)),
];

test("units of one name that apply each other are one row, in the state of the worse", () => {
  const units = [
    unit("Release/web/shop", "Ks/web/shop", "failing"),
    unit("Ks/web/shop", "Ks/x/apps"),
    unit("Ks/x/apps"),
  ];
  expect(lines(units)).toEqual(["apps, ready", "  shop, failing"]);
});

test("namesakes say where they differ, and a start that all share is left out", () => {
  expect(lines([unit("Ks/a/db"), unit("Ks/b/db"), unit("Release/b/db")])).toEqual([
    "db, Ks · a, ready",
    "db, Ks · b, ready",
    "db, Release, ready",
  ]);
  const names = ["nova", "glance", "dex", "ovn", "rook", "rook-ceph"];
  const units = family(
    "root",
    names.map((name) => `site-one-${name}`),
  );
  expect(lines(units).slice(1)).toEqual(names.map((name) => `  …${name}, ready`));
});

test("calm units bury no trouble, and open on request, for a filter, or when one is on the screen", () => {
  const units = [
    unit("App/cd/x", "App/cd/one", "failing"),
    unit("App/cd/y", "App/cd/two", "stuck"),
    ...family("three", ["f"]),
    ...family("two", []),
    ...family("one", ["a", "b", "c", "d", "e"]),
  ];
  expect(lines(units)).toEqual(["one, ready", "  x, failing", "  5 more", "two, ready", "  y, stuck", "three, ready"]);
  expect(lines(units, { opened: new Map([["App/cd/one", true]]) })).toContain("  e, ready");
  expect(lines(units, { current: "App/cd/f" }).at(-1)).toBe("  f, ready");
  expect(lines(units, { matches: ({ ref }) => ref.name === "c" })).toEqual(["one, ready", "  c, ready"]);
});

test("units that apply each other are still listed", () => {
  expect(lines([unit("App/cd/a", "App/cd/b"), unit("App/cd/b", "App/cd/a")])).toEqual(["b, ready", "  a, ready"]);
});
