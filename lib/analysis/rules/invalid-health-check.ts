import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import { refKey } from "@/lib/model/ref";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";

export function invalidHealthCheck({ units }: Structure, estate: Estate): Draft[] {
  const live = new Live(estate.clusters, estate.now);
  const isOnlyFlux = units.length > 0 && units.every(({ controller }) => controller === "flux");
  return [...(isOnlyFlux ? [] : estate.argocd.problems), ...(estate.flux?.problems ?? [])].map(
    ({ subject, ...problem }) => ({
      ...problem,
      rule: "invalid-health-check",
      when: problem.severity === "error" && live.get(subject) ? "now" : "rebuild",
      subjects: [subject],
      identity: `${refKey(subject)} ${problem.reason}`,
    }),
  );
}
