import type { Finding, Story } from "@/lib/model/finding";
import { byStory } from "@/lib/view/stories";
import { Paged } from "@/components/controls/paged";
import { Section } from "@/components/controls/section";
import { selectFinding } from "@/components/data/selection";
import { FindingDetails } from "./finding-details";
import { FindingRow } from "./finding-row";
import { Followers } from "./followers";

interface FindingListProps {
  /** The most telling first. */
  findings: Finding<string>[];
  stories?: Story<string>[];
  detached?: boolean;
}

/** The findings of a unit or a node, in the inspector. Those that one change cures are told once. */
export function FindingList({ findings, stories = [], detached }: FindingListProps) {
  if (findings.length === 0) return null;
  const storyOf = new Map(stories.flatMap((story) => story.findings.map((id) => [id, story.id])));
  const groups = byStory(findings.map((finding) => ({ story: storyOf.get(finding.id), ...finding })));
  const rowOf = (finding: Finding<string>) => (
    <FindingRow
      key={finding.id}
      finding={finding}
      narrow
      onToggle={(open) => selectFinding(open ? finding.id : undefined)}
    >
      <FindingDetails finding={finding} detached={detached} />
    </FindingRow>
  );
  return (
    <Section title="Findings">
      <div className="-mx-2">
        <Paged items={groups} size={5}>
          {(shown) =>
            shown.map(([lead, ...others]) => (
              <ul key={lead.id}>
                {rowOf(lead)}
                <Followers narrow lead={lead} items={others}>
                  {rowOf}
                </Followers>
              </ul>
            ))
          }
        </Paged>
      </div>
    </Section>
  );
}
