import { Option } from "commander";
import { reaches } from "@/lib/model/severity";
import { SEVERITIES, type Severity } from "@/lib/model/finding";
import { EXIT } from "./exit-status";

export interface FindingFlags {
  failOn: Severity;
  notes?: boolean;
}

export function failOnOption(description: string): Option {
  return new Option("--fail-on <severity>", description).choices(SEVERITIES).default("error");
}

export function notesOption(): Option {
  return new Option("--notes", "tell the notes in full, which are otherwise folded");
}

/** What fails the run is never folded. */
export function showsNotes({ notes, failOn }: FindingFlags): boolean {
  return notes === true || failOn === "note";
}

export function exitStatusFor(findings: { severity: Severity }[], { failOn }: FindingFlags): number {
  return findings.some((finding) => reaches(finding, failOn)) ? EXIT.found : EXIT.clean;
}
