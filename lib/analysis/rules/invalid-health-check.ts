import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import { refKey } from "@/lib/model/ref";
import type { Structure } from "../structure/structure";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

function judgeStructure({ units }: Structure, estate: Estate): FindingDraft[] {
  const live = new Live(estate.clusters, estate.now);
  const inUse = ALL_CONTROLLERS.filter(
    ({ name }) => units.length === 0 || units.some((unit) => unit.controller === name),
  );
  return inUse
    .flatMap(({ name }) => estate[name]?.problems ?? [])
    .map(({ subject, ...problem }) => ({
      ...problem,
      when: problem.severity === "error" && live.get(subject) ? "now" : "rebuild",
      subjects: [subject],
      identity: `${refKey(subject)} ${problem.reason}`,
    }));
}

export const invalidHealthCheck: Rule = {
  id: "invalid-health-check",
  traits: {
    title: "A custom health check cannot load or run.",
    faultsChecks: "always",
    cardWords: { cause: "broken health check", subject: "broken health check" },
  },
  status: "a broken health check",
  judgeStructure,
};
