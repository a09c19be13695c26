import { listSome } from "@/lib/model/names";
import { paint, wrap, type Ink, type Terminal } from "@/lib/base/terminal";
import { countOf } from "@/lib/model/message";

export interface Diagnosis {
  /** `missing` stands in the way of what was asked for; `note` limits only some uses. */
  state: "ok" | "note" | "missing";
  subject: string;
  found: string;
  /** How to get what is lacking. */
  remedy?: string;
}

const MOST_NAMES = 8;

export const someNames = (names: string[]) => listSome(names, MOST_NAMES);

const INKS: Record<Diagnosis["state"], Ink> = { ok: "good", note: "note", missing: "error" };
const STATE_WIDTH = 9;
const SUBJECT_WIDTH = 12;

export function diagnosesText(diagnoses: readonly Diagnosis[], terminal: Terminal): string {
  const indent = STATE_WIDTH + SUBJECT_WIDTH;
  const lines = diagnoses.flatMap(({ state, subject, found, remedy }) => [
    paint(terminal, INKS[state], state.padEnd(STATE_WIDTH)) +
      subject.padEnd(SUBJECT_WIDTH) +
      wrap(terminal, found, indent),
    ...(remedy ? [" ".repeat(indent) + paint(terminal, "bold", wrap(terminal, remedy, indent))] : []),
  ]);
  const missing = diagnoses.filter(({ state }) => state === "missing").length;
  return `${lines.join("\n")}\n\n${missing > 0 ? `${countOf(missing, "thing")} to fix.` : "Nothing stands in the way."}\n`;
}
