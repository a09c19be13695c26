import { oneLine } from "@/lib/base/escape";
import { type Ink, paint, type Terminal, wrap } from "@/lib/base/terminal";
import { countOf } from "@/lib/model/message";
import { fullName, reportedWords } from "@/lib/model/names";
import { isTroubled, type UnitSummary } from "@/lib/model/report";
import { CONTROLLER_NAMES } from "@/lib/view/words";

type Unit = UnitSummary<string>;

/** Beyond this many, the units that both call well are only counted. */
const MOST_WELL = 20;

const inkOf = ({ state, headline }: Unit): Ink =>
  state === "ready" ? "good" : !isTroubled(state) ? "note" : headline.tone === "error" ? "error" : "warning";

/** "Argo CD: Degraded, Synced". */
export function reportedText({ controller, reported }: Unit): string {
  if (!reported) return "";
  const reason = reported.overruledBecause ? ` (${reported.overruledBecause})` : "";
  return oneLine(`${CONTROLLER_NAMES[controller]}: ${reportedWords(reported)}${reason}`);
}

/** Each live unit's state, beside what its controller says. */
export function unitStatusBlocks(units: readonly Unit[], terminal: Terminal, listsAll: boolean): string[] {
  const live = units.filter(({ state, reading }) => state !== "planned" && reading !== "assumed");
  const isWell = ({ state, reported }: Unit) => state === "ready" && !reported?.overruledBecause;
  const well = live.filter(isWell).length;
  const shown = listsAll || well <= MOST_WELL ? live : live.filter((unit) => !isWell(unit));
  const rows = shown.map((unit) => ({ unit, name: oneLine(fullName(unit.ref)), status: oneLine(unit.status) }));
  const widest = (column: "name" | "status") => rows.reduce((most, row) => Math.max(most, row[column].length), 0);
  const [names, statuses] = [widest("name"), widest("status")];
  const lines = rows.map(({ unit, name, status }) => {
    const words = reportedText(unit);
    return `  ${name.padEnd(names)}  ${paint(terminal, inkOf(unit), words ? status.padEnd(statuses) : status)}  ${words}`.trimEnd();
  });
  if (shown.length < live.length)
    lines.push(
      `  ${wrap(terminal, `${countOf(well, "unit")} ready, and the controller agrees. --notes lists them.`, 2)}`,
    );
  return lines.length > 0 ? [[paint(terminal, "bold", "Units:"), ...lines].join("\n")] : [];
}
