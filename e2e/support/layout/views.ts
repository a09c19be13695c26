import fc from "fast-check";
import { NO_CHECK } from "@/lib/model/health";

const NONE = { error: 0, warning: 0, note: 0 };
const STATES = ["ready", "progressing", "failed", "absent", "unknown"];
const WAVE_STATES = ["not-started", "waiting", "passed-not-ready", "ran-ahead", "failed", "done"];

export function wave(number, changes = {}) {
  const gate = { verdict: "holds", why: "" };
  const id = `Sync:${number}`;
  return {
    id,
    phase: "Sync",
    wave: number,
    label: `Wave ${number}`,
    size: 1,
    state: "done",
    failed: 0,
    gate,
    ...changes,
  };
}

export function node(name, { kind = "ConfigMap", wave = 0, state = "ready", ...changes } = {}) {
  const actual = { state, summary: "", evidence: [] };
  const ref = { group: "", kind, name };
  return {
    id: name,
    ref,
    unit: "shop",
    wave: `Sync:${wave}`,
    role: "other",
    check: NO_CHECK,
    findings: [],
    actual,
    ...changes,
  };
}

export function need(provider, consumer, changes = {}) {
  return {
    provider,
    consumer,
    type: "operator",
    moment: "apply",
    verdict: "race",
    why: "",
    confidence: "certain",
    ...changes,
  };
}

export function unit(name, changes = {}) {
  return {
    id: name,
    ref: { group: "argoproj.io", kind: "Application", name },
    state: "ready",
    status: "ready",
    headline: { tone: "ok", title: "" },
    counts: { now: NONE, rebuild: NONE },
    waves: [],
    needs: [],
    ...changes,
  };
}

export function view(waves, nodes, needs = [], outside = []) {
  return { unit: unit("shop", { waves }), nodes, outside, needs, findings: [], stories: [], unresolved: [] };
}

const anyNode = fc.record({
  kind: fc.constantFrom("ConfigMap", "Deployment", "Certificate", "Service", "Job", "Role", "Application"),
  role: fc.constantFrom("crd", "operator", "custom-resource", "other", "other", "other"),
  wave: fc.nat(),
  outside: fc.integer({ min: 0, max: 15 }).map((roll) => roll === 0),
});
const anyNeed = fc.record({ from: fc.nat(), to: fc.nat(), verdict: fc.constantFrom("guaranteed", "race", "deadlock") });

/** What a unit holds, with no health. */
export const anyStructure = fc.record({
  waves: fc.integer({ min: 1, max: 14 }),
  nodes: fc.array(anyNode, { minLength: 1, maxLength: 150, size: "max" }),
  needs: fc.array(anyNeed, { maxLength: 60, size: "max" }),
});

export const anyHealth = fc.array(fc.nat(), { minLength: 1, maxLength: 40 });

export function viewOf(structure, health) {
  const roll = (index, choices) => choices[health[index % health.length] % choices.length];
  const nodes = structure.nodes.map(({ kind, role, wave }, index) =>
    node(`n${index}`, {
      kind,
      role,
      wave: wave % structure.waves,
      state: roll(index, STATES),
      child: kind === "Application" ? `child${index}` : undefined,
      mark: roll(index + 1, [undefined, undefined, undefined, { as: "cause", severity: "error" }]),
    }),
  );
  const needs = structure.needs.map(({ from, to, verdict }, index) =>
    need(`n${from % nodes.length}`, `n${to % nodes.length}`, { verdict, brokenNow: roll(index, [false, true]) }),
  );
  const waves = Array.from({ length: structure.waves }, (_, index) => wave(index, { state: roll(index, WAVE_STATES) }));
  const where = (outside) => nodes.filter((_, index) => structure.nodes[index].outside === outside);
  return view(waves, where(false), needs, where(true));
}
