/* Why there is no patch, in the user's words. */
import { groupBy } from "@/lib/base/collections";
import { unreadPlace } from "@/lib/kube/editing/places";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import { plainText } from "@/lib/model/message";
import { describeRef, type Ref } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import type { RootAnalysis, OpenFinding } from "./compare";

/** Why a patch for `target` that leaves `open` has failed, in words that complete "it would …". */
export function failureOf(target: Finding, open: OpenFinding[]): string {
  const faults = open.filter(({ finding }) => finding.severity !== "note");
  const brought = (faults.length > 0 ? faults : open).find(({ finding }) => finding.id !== target.id)?.finding;
  return brought
    ? `bring a new ${brought.severity}, ${brought.rule}: ${plainText(brought.message).replace(/\.$/, "")}`
    : "leave this finding as it is";
}

/** Why no change was proposed for a finding. */
export function whyNothingToTry({ finding, report }: OpenFinding): string {
  const [problem] = report.problems(finding.id);
  if (!problem && finding.when === "change") return "No patch to this one merge is known to be safe.";
  if (!problem) return `Wavegate knows no patch for this kind of finding (${finding.rule}).`;
  const { weakLink, consumer, provider } = problem;
  const unread = [weakLink, consumer, provider].find((each) => each?.inferred)?.inferred?.from;
  const known = "None of the edits that Wavegate knows can put these two in order.";
  return unread ? `${known} One comes from ${unreadPlace(unread)}.` : known;
}

/** Says so if the files of a finding came from a Git repository that is not the working folder's. */
export function otherRepositoryHint({ finding, report, estate }: OpenFinding): string | undefined {
  const [problem] = report.problems(finding.id);
  const fetched = [problem?.consumer, problem?.weakLink, problem?.provider].find(
    (each) => each?.source?.repository && !each.chart,
  );
  const url = fetched?.source?.repository;
  if (!url) return undefined;
  return notThisFolder(estate, fetched.unit.ref, url);
}

function notThisFolder({ rendering }: Estate, unit: Ref, url: string): string {
  const remote = rendering?.repository?.url;
  const own = remote ? `This folder's remote is ${remote}` : "This folder has no remote";
  return `${own}, and ${describeRef(unit)} syncs from ${url}. Run fix there, or pass --repo ${url}=. if this folder is a copy of it.`;
}

const MOST_REPOSITORIES = 3;

/** The renderer gives this hint when the working folder holds the unit's path. */
const mayBeThisFolder = ({ name, hint }: UnreadPart) => hint?.includes(`--repo ${name}=.`);

/** Hints for unread repositories that may be this folder under another URL. Their units have no finding to say so. */
export function unreadRepositories(analyses: RootAnalysis[]): string[] {
  const unread = analyses.flatMap(({ estate }) =>
    (estate.rendering?.units ?? []).flatMap(({ ref, unread: parts }) =>
      parts.filter(mayBeThisFolder).map(({ name }) => ({ estate, ref, name })),
    ),
  );
  return [...groupBy(unread, ({ name }) => name).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_REPOSITORIES)
    .map(([{ estate, ref, name }]) => `No patch for what was not read. ${notThisFolder(estate, ref, name)}`);
}
