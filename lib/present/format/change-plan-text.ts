import { oneLine } from "@/lib/base/escape";
import { paint, wrap, type Ink, type Terminal } from "@/lib/base/terminal";
import type { PlannedResource, PlannedUnit, ResourceAction } from "@/lib/model/change-plan";
import { fullName } from "@/lib/model/names";
import type { Rooted } from "@/lib/view/alternatives";
import { firstFew } from "./coverage-text";

const SIGNS: Record<ResourceAction, [sign: string, ink: Ink]> = {
  create: ["+", "good"],
  update: ["~", "note"],
  replace: ["-/+", "warning"],
  prune: ["-", "error"],
  delete: ["-", "error"],
  orphan: ["=", "dim"],
};

const UNIT_WORDS: Record<PlannedUnit["action"], string> = {
  create: "is new",
  sync: "syncs",
  idle: "starts no sync",
  reinstall: "is uninstalled and installed anew",
  blocked: "cannot sync",
  delete: "is deleted",
  orphan: "stays on the cluster, since nothing deletes it",
};

const MOST_IN_A_WAVE = 12;
const MOST_UNITS = 40;

export function unitSentence({ ref, action, manual, unread, roots }: Rooted<PlannedUnit>): string {
  const waits = manual && action !== "idle" ? ", once a person syncs or resumes it" : "";
  return `${fullName(ref)} ${UNIT_WORDS[action]}${waits}${unread ? `; ${unread}` : ""}${roots ? ` (${roots.join(", ")})` : ""}`;
}

export function resourceSentence(planned: PlannedResource): string {
  const { ref, action, why, movesTo, movesFrom, holdsData, uncertain } = planned;
  const remarks = [
    holdsData && "holds data",
    planned.with && `with ${fullName(planned.with)}`,
    movesTo && `moves to ${fullName(movesTo)}`,
    movesFrom && `from ${fullName(movesFrom)}`,
    why,
  ].filter(Boolean);
  return `${action}${uncertain ? "?" : ""} ${fullName(ref)}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}`;
}

/** A long wave is cut after what can be lost. */
const byRisk = (a: PlannedResource, b: PlannedResource) => Number(b.holdsData ?? false) - Number(a.holdsData ?? false);

/** The plan, a block for each unit. Unless `isWhole`, long lists are cut. */
export function changePlanBlocks(
  units: readonly Rooted<PlannedUnit>[],
  terminal: Terminal,
  isWhole: boolean,
): string[] {
  const few = (lines: string[], limit: number) => (isWhole ? lines : firstFew(lines, limit, "--notes lists them"));
  const resourceLine = (planned: PlannedResource) => {
    const [sign, ink] = SIGNS[planned.action];
    return `${paint(terminal, ink, sign.padStart(3))} ${wrap(terminal, resourceSentence(planned), 8)}`;
  };
  const blocks = units.map((unit) =>
    [
      paint(terminal, "bold", wrap(terminal, unitSentence(unit), 2)),
      ...unit.waves.flatMap(({ label, resources }) => [
        `  ${oneLine(label)}`,
        ...few(
          (resources.length > MOST_IN_A_WAVE ? resources.toSorted(byRisk) : resources).map(resourceLine),
          MOST_IN_A_WAVE,
        ).map((line) => `  ${line}`),
      ]),
    ].join("\n"),
  );
  return few(blocks, MOST_UNITS);
}
