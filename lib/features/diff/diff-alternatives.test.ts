import { describe, expect, it } from "vitest";
import { diffAlternatives, regressions } from "./diff-alternatives";

const ref = (name, kind = "ConfigMap") => ({ group: "", kind, name });

/** `units` maps a unit to its waves, and each wave ("Sync 0") to the names in it. */
function side({ root = "root", units = {}, gates = {}, findings = {} }) {
  const wavesOf = (waves) =>
    Object.entries(waves).map(([label, names]) => ({
      label,
      phase: label.split(" ")[0],
      wave: Number(label.split(" ")[1]),
      resources: names.map((name) => ref(name)),
      gate: gates[label] && { verdict: gates[label], why: "" },
    }));
  const plan = Object.entries(units).map(([id, waves]) => ({ id, ref: ref(id, "Application"), waves: wavesOf(waves) }));
  return {
    head: () => ({ root, unresolved: [] }),
    detail: () => undefined,
    operatorCount: () => 0,
    plan: () => plan,
    units: () => plan,
    findings: () => ({
      findings: Object.entries(findings).map(([id, severity]) => ({
        id,
        rule: "inert-setting",
        severity,
        subjects: [],
      })),
      ignored: [],
    }),
  };
}

const placeText = (place) => place && `${place.unit.name} ${place.phase} ${place.wave}`;
const told = (changes) => changes.map((change) => [change.ref.name, placeText(change.before), placeText(change.after)]);

describe("a diff", () => {
  it("tells moves between waves, phases and units from what was added or removed", () => {
    const base = side({
      units: { a: { "PreSync 0": ["hook"], "Sync 0": ["stays", "later", "away", "gone"], "PostSync 0": ["hook"] } },
    });
    const head = side({
      units: {
        a: { "Sync 0": ["stays", "hook", "new"], "Sync 1": ["later"], "PostSync 0": ["hook"] },
        b: { "Sync 0": ["away"] },
      },
    });
    const { resources, units } = diffAlternatives([base], [head]);
    expect(told(resources.moved)).toEqual([
      ["hook", "a PreSync 0", "a Sync 0"],
      ["later", "a Sync 0", "a Sync 1"],
      ["away", "a Sync 0", "b Sync 0"],
    ]);
    expect(told(resources.added)).toEqual([["new", undefined, "a Sync 0"]]);
    expect(told(resources.removed)).toEqual([["gone", "a Sync 0", undefined]]);
    expect(units).toEqual({ added: [ref("b", "Application")], removed: [] });
  });

  it("takes a milder rule on the same resources for a change, and a worse one for a new finding", () => {
    const about = (rule) => {
      const finding = { id: rule, rule, severity: "warning", unit: ref("a", "Application"), subjects: [ref("b")] };
      return [{ ...side({}), findings: () => ({ findings: [finding], ignored: [] }) }];
    };
    const eased = diffAlternatives(about("unordered"), about("leaky-gate"));
    expect(eased.findings).toMatchObject({ new: [], fixed: [], changed: [{ before: { rule: "unordered" } }] });
    expect(regressions(eased)).toEqual([]);
    expect(regressions(diffAlternatives(about("leaky-gate"), about("unordered")))).toHaveLength(1);
  });

  it("takes a race that now hangs for worse, though it keeps its id and severity", () => {
    const about = (rule) => [
      {
        ...side({}),
        findings: () => ({ findings: [{ id: "a", rule, severity: "warning", subjects: [] }], ignored: [] }),
      },
    ];
    expect(regressions(diffAlternatives(about("unordered"), about("deadlock")))).toMatchObject([{ rule: "deadlock" }]);
    const eased = diffAlternatives(about("deadlock"), about("unordered"));
    expect([regressions(eased), eased.findings.changed.length]).toEqual([[], 1]);
  });

  it("lists only the gates whose verdict changed", () => {
    const units = { a: { "Sync 0": [], "Sync 1": [], "Sync 2": [] } };
    const base = side({ units, gates: { "Sync 0": "leaks", "Sync 1": "holds" } });
    const head = side({ units, gates: { "Sync 0": "holds", "Sync 1": "holds", "Sync 2": "leaks" } });
    const gates = diffAlternatives([base], [head]).gates.map(({ label, before, after }) => [
      label,
      before?.verdict,
      after?.verdict,
    ]);
    expect(gates).toEqual([
      ["Sync 0", "leaks", "holds"],
      ["Sync 2", undefined, "leaks"],
    ]);
  });

  it("follows a gate to its wave's new number", () => {
    const numbered = ([first, second, third], verdict) =>
      side({
        units: { a: { [first]: ["operator"], [second]: ["database"], [third]: ["web"] } },
        gates: { [first]: verdict, [second]: "holds" },
      });
    const base = numbered(["Sync 0", "Sync 1", "Sync 2"], "leaks");
    const shifted = ["Sync 1", "Sync 2", "Sync 30"];
    expect(diffAlternatives([base], [numbered(shifted, "leaks")]).gates).toEqual([]);
    expect(diffAlternatives([base], [numbered(shifted, "holds")]).gates).toMatchObject([
      { label: "Sync 1", before: { verdict: "leaks" }, after: { verdict: "holds" } },
    ]);
  });

  it("does not take the units that were there for new, once their root has waves", () => {
    const base = side({ units: { old: {} } });
    const head = side({ units: { old: {}, fresh: {}, root: { "Sync 0": [] } } });
    const root = Object.assign(head.units()[2], { id: "Application//root", reading: "assumed" });
    root.waves[0].resources = ["old", "fresh"].map((name) => ref(name, "Application"));
    const { units, resources } = diffAlternatives([base], [head]);
    expect([units.added, resources.added.map((change) => change.ref)]).toEqual(
      Array(2).fill([ref("fresh", "Application")]),
    );
  });

  it("counts new and worsened findings as regressions", () => {
    const base = side({ findings: { same: "error", fixed: "error", worse: "note", milder: "error" } });
    const head = side({
      root: "renamed",
      findings: { same: "error", fresh: "warning", worse: "error", milder: "note" },
    });
    const diff = diffAlternatives([base], [head]);
    expect(regressions(diff).map(({ id }) => id)).toEqual(["worse", "fresh"]);
    expect(diff.findings).toMatchObject({ fixed: [{ id: "fixed" }], unchanged: 1 });
  });

  it("compares each root with its namesake, and tells what they share once", () => {
    const base = [side({ root: "prod" }), side({ root: "lab", findings: { old: "note" } })];
    const head = [
      side({ root: "lab", findings: { old: "note", both: "error" } }),
      side({ root: "prod", findings: { both: "error" } }),
    ];
    expect(diffAlternatives(base, head).findings.new).toEqual([
      { id: "both", rule: "inert-setting", severity: "error", subjects: [], roots: ["lab", "prod"] },
    ]);
  });
});
