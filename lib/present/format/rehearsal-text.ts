import { cureText } from "@/lib/view/coverage";
import { coverageLine } from "./coverage-text";
import { oneLine } from "@/lib/base/escape";
import { paint, wrap, type Terminal } from "@/lib/base/terminal";
import { offsetText } from "@/lib/features/history/words";
import { countOf } from "@/lib/model/message";
import { describeRef } from "@/lib/model/ref";
import type { RehearsalView, RehearsedUnit } from "@/lib/features/rehearsal/views";
import { SUBJECT_TITLES, whatIfText } from "@/lib/features/rehearsal/words";

const MOST_LISTED = 10;
const OUTCOME_INKS = { converged: "good", stuck: "error", unknown: "bold" } as const;

function section<Item>(
  terminal: Terminal,
  title: string,
  items: readonly Item[],
  line: (item: Item) => string,
  most = MOST_LISTED,
) {
  if (items.length === 0) return [];
  const rest = items.length > most ? [`  and ${items.length - most} more (--format json lists all)`] : [];
  return ["", paint(terminal, "bold", title), ...items.slice(0, most).map(line), ...rest];
}

export function rehearsalText(view: RehearsalView, terminal: Terminal): string {
  const { race, units, whatIfs } = view;
  const inState = (state: RehearsedUnit["state"]) => units.filter((unit) => unit.state === state);
  const indented = (text: string, indent = 2) => `${" ".repeat(indent)}${wrap(terminal, text, indent)}`;
  const timed = (at: number, text: string) => `  ${offsetText(at).padStart(7)}  ${wrap(terminal, text, 11)}`;
  const unconverged = ({ ref, reason = "" }: RehearsedUnit) => `${indented(describeRef(ref))}\n${indented(reason, 4)}`;
  const converged = ({ ref, at, attempts }: RehearsedUnit) =>
    timed(at, `${describeRef(ref)}${attempts > 1 ? `, after ${countOf(attempts, "attempt")}` : ""}`);
  const races = race ? [] : view.races.filter(({ severity }) => severity !== "note");
  return `${[
    paint(
      terminal,
      "dim",
      `Simulation of a ${SUBJECT_TITLES[view.when].toLowerCase()}${view.root ? `: ${oneLine(view.root)}` : ""}. Nothing is applied to any cluster.`,
    ),
    ...whatIfs.map((whatIf) => oneLine(`What if ${whatIfText(whatIf)}?`)),
    ...(race ? ["", wrap(terminal, race.summary, 0)] : []),
    "",
    paint(terminal, OUTCOME_INKS[view.outcome], view.summary),
    coverageLine(view),
    ...section(terminal, "Stuck", inState("stuck"), unconverged, 2 * MOST_LISTED),
    ...section(terminal, "Waiting behind", inState("held"), unconverged),
    ...section(terminal, "Not read", view.notRead, (cure) => indented(cureText({ ...cure, parts: [] }))),
    ...section(
      terminal,
      view.when === "teardown" ? "Gone, slowest first" : "Converged, slowest first",
      inState("converged").sort((a, b) => b.at - a.at),
      converged,
    ),
    ...section(
      terminal,
      "Deletions",
      view.deletions,
      ({ at, ref, goneAt }) => timed(at, `${describeRef(ref)}${goneAt === undefined ? ", which never goes" : ""}`),
      4 * MOST_LISTED,
    ),
    ...section(terminal, "Critical path", view.criticalPath, ({ at, text }) => timed(at, text), Infinity),
    ...section(
      terminal,
      "Races that another timing can lose",
      races,
      ({ finding, message }) =>
        `${indented(message)}\n    ${paint(terminal, "dim", `Play it with --finding ${finding}`)}`,
    ),
    ...section(terminal, "Assumed", view.assumptions, (text) => `  - ${wrap(terminal, text, 4)}`, Infinity),
  ].join("\n")}\n`;
}
