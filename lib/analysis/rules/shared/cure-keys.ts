import { describeRef } from "@/lib/model/ref";
import type { Diagnostic } from "./rule";

/** The line in Git that a finding points at. */
export function lineKey({ finding: { source } }: Diagnostic): string | undefined {
  return source && `${source.repository} ${source.file}:${source.line}`;
}

/** The need as it is written in Git. Units that apply the same files, as to several clusters, share it. */
export function writtenNeedKey(diagnostic: Diagnostic): string | undefined {
  const line = lineKey(diagnostic);
  const ends = [diagnostic.finding.subjects[0], diagnostic.draft.culprit?.ref].map((ref) => ref && describeRef(ref));
  return line && `${line} ${ends.join()}`;
}
