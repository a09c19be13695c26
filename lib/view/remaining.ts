import { urgencyOf } from "@/lib/analysis/report/telling-order";
import { compareText, groupBy } from "@/lib/base/collections";
import { isSameData } from "@/lib/base/same-data";
import type { Finding, Story } from "@/lib/model/finding";
import type { Message } from "@/lib/model/message";
import { unitId } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import { limitStory, worstFindingFirst, worstStoryFirst } from "./limit-findings";
import type { TextConverter } from "./to-text";
import type { Visibility } from "./visibility";

/** What is left of the findings and stories, by their ids in the whole Report. */
export interface Remaining {
  visible: Visibility;
  findings: ReadonlyMap<string, Finding>;
  stories: ReadonlyMap<string, Story>;
  /** The same findings, by the ids that the viewer gets. */
  shown: ReadonlyMap<string, Finding>;
  /** By those ids too. */
  storyOf: ReadonlyMap<string, Story>;
  /** What the viewer is told in place of the finding that has this message in this story of the whole Report. */
  leadOf(story: string, message: Message): Finding | undefined;
}

export function remainingOf(
  whole: Report,
  visible: Visibility,
  limit: (finding: Finding) => Finding | undefined,
  converter: TextConverter,
): Remaining {
  const pairs = whole.findings.flatMap((finding) => {
    const own = limit(finding);
    return own ? { id: finding.id, own } : [];
  });
  // Findings that differ only in their hidden causes are one. Their order comes of those causes' names, so text decides.
  const textOf = (finding: Finding) => JSON.stringify(converter.finding(finding));
  const shown = new Map<string, Finding>();
  for (const [id, alike] of groupBy(
    pairs.map(({ own }) => own),
    (own) => own.id,
  ))
    shown.set(
      id,
      alike.reduce((a, b) => ((urgencyOf(a) - urgencyOf(b) || compareText(textOf(a), textOf(b))) <= 0 ? a : b)),
    );
  const findings = new Map(pairs.map(({ id, own }) => [id, shown.get(own.id) ?? own]));
  const stories = new Map<string, Story>();
  for (const story of whole.stories()) {
    const own = story.findings.flatMap((id) => findings.get(id) ?? []);
    const told = limitStory(story, own, visible);
    if (told) stories.set(story.id, told);
  }
  const storyOf = new Map<string, Story>();
  for (const story of [...stories.values()].sort(worstStoryFirst))
    for (const id of story.findings) if (!storyOf.has(id)) storyOf.set(id, story);
  // Of a unit's findings under one rule, the Report tells the first by id, and the viewer's ids are others.
  const kindOf = ({ unit, rule, when, severity }: Finding) => [unit && unitId(unit), rule, when, severity].join(" ");
  const byKind = groupBy([...shown.values()].sort(worstFindingFirst), kindOf);
  const members = new Map(whole.stories().map((story) => [story.id, story.findings]));
  const limited = new Map(pairs.map(({ id, own }) => [id, own]));
  const leadOf = (story: string, message: Message) => {
    const id = members.get(story)?.find((each) => isSameData(limited.get(each)?.message, message));
    const told = findings.get(id ?? "");
    return told && byKind.get(kindOf(told))?.[0];
  };
  return { visible, findings, stories, shown, storyOf, leadOf };
}
