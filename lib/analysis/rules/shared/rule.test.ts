import { expect, test, vi } from "vitest";
import { app, reportOf } from "@/e2e/support/builders/estates";
import { liveReport, syncing } from "@/e2e/support/builders/live-estates";
import { configMap } from "@/e2e/support/builders/manifests";
import { plainText } from "@/lib/model/message";

// The rules here are made up: the list is all that the analysis is told of them.
vi.mock("../index", () => {
  const about = (unit, when, text) => ({ when, severity: "warning", unit, subjects: [unit.ref], message: [text] });
  const badName = {
    id: "bad-name",
    traits: { title: "A unit has a bad name." },
    status: "badly named",
    judgeStructure: ({ units }) =>
      units.filter(({ ref }) => ref.name.startsWith("bad")).map((unit) => about(unit, "rebuild", "Its name is bad.")),
    confirmLive: (_, unit) => (unit.ref.name === "bad-live" ? { severity: "error" } : undefined),
    silences: (own) => (other) => other.rule === running && own.some(({ draft }) => draft.unit === other.draft.unit),
    story: { cureKey: () => "one rename" },
  };
  const running = {
    id: "running",
    traits: { title: "A unit is on the cluster." },
    status: "runs",
    judgeUnit: (unit) => [about(unit, "now", "It runs.")],
  };
  return { RULES: [badName, running] };
});

const appNamed = (name) => app(name, [configMap(name)]);
const linesOf = ({ findings }) =>
  findings.map(({ when, severity, rule, unit }) => `${when} ${severity} ${rule} ${unit.name}`);
const live = (name) => liveReport(appNamed(name), [syncing(appNamed(name), "Succeeded")]);

test("a rule in the list gives findings, a story and a unit's status", () => {
  const report = reportOf(["bad-a", "bad-b", "good"].map(appNamed));
  expect(linesOf(report)).toEqual(["rebuild warning bad-name bad-a", "rebuild warning bad-name bad-b"]);
  expect(report.stories()).toMatchObject([{ rule: "bad-name", findings: report.findings.map(({ id }) => id) }]);
  expect(plainText(report.units()[0].status)).toBe("badly named");
});

test("a rule about units runs only with a cluster", () => {
  expect(linesOf(reportOf(appNamed("good")))).toEqual([]);
  expect(linesOf(live("good"))).toEqual(["now warning running good"]);
});

test("a finding that the cluster confirms keeps its id, is about now, and silences what its rule says", () => {
  expect(linesOf(live("bad-a"))).toEqual(["now warning running bad-a", "rebuild warning bad-name bad-a"]);
  expect(linesOf(live("bad-live"))).toEqual(["now error bad-name bad-live"]);
  expect(live("bad-live").findings[0].id).toBe(reportOf(appNamed("bad-live")).findings[0].id);
});
