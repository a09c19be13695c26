import { figure } from "@/lib/view/words";
import { groupBy } from "@/lib/base/collections";
import type { Finding, Story } from "@/lib/model/finding";
import { unitId } from "@/lib/model/ref";
import { PageSection } from "@/components/controls/page-frame";
import { PageLink } from "@/components/controls/page-link";
import { Paged } from "@/components/controls/paged";
import { useEstate } from "@/components/data/live-estate";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { EvidenceChain } from "./evidence-chain";
import { NextStep } from "./next-step";
import { CopyStory } from "./story-parts";
import { FindingDetails } from "./finding-details";
import { FindingRow } from "./finding-row";
import { Followers } from "./followers";

/** `reason` says why it is ignored. */
type Entry = { finding: Finding<string>; reason?: string };

function EntryRow({ entry: { finding, reason }, story }: { entry: Entry; story?: Story<string> }) {
  const unit = finding.unit ? unitId(finding.unit) : story?.unit;
  return (
    <FindingRow
      finding={finding}
      remark={reason ? `ignored: ${reason}` : finding.source?.file}
      isLinked={finding.id === useAddress().parameters.finding}
      onToggle={(open) => changeAddress({ finding: open ? finding.id : undefined }, "replace")}
    >
      <FindingDetails finding={finding} />
      {finding.evidence && <EvidenceChain evidence={finding.evidence} />}
      {finding.remedy && <NextStep remedy={finding.remedy} />}
      <div className="flex gap-2">
        {unit && (
          <PageLink
            page="/waves"
            parameters={{ unit, node: story?.unit === unit ? story.node : undefined }}
            className="button"
          >
            Show on the graph
          </PageLink>
        )}
        {story && <CopyStory story={story} />}
      </div>
    </FindingRow>
  );
}

/** Findings that one change cures are told once, under the one that leads their story. */
export function FindingGroup({ title, entries }: { title: string; entries: Entry[] }) {
  const { stories } = useEstate();
  const opened = useAddress().parameters.finding;
  if (entries.length === 0) return null;
  const places = new Map(
    stories.flatMap((story, rank) => story.findings.map((id, place) => [id, { story, rank, place }] as const)),
  );
  const placeOf = ({ finding }: Entry) =>
    places.get(finding.id) ?? { story: undefined, rank: stories.length, place: 0 };
  const ranked = entries.toSorted((a, b) => placeOf(a).rank - placeOf(b).rank || placeOf(a).place - placeOf(b).place);
  const causes = [...groupBy(ranked, (entry) => placeOf(entry).story ?? entry).values()];
  const isLinked = ({ finding }: Entry) => finding.id === opened;
  const linked = causes.findIndex((cause) => cause.some(isLinked));
  return (
    <PageSection title={title} remark={figure(entries.length)}>
      <div className="panel divide-y divide-line overflow-hidden">
        <Paged items={causes} size={Math.max(30, linked + 1)}>
          {(shown) =>
            shown.map(([leading, ...others]) => (
              <ul key={leading.finding.id}>
                <EntryRow entry={leading} story={placeOf(leading).story} />
                <Followers lead={leading.finding} items={others} linked={others.findIndex(isLinked)}>
                  {(entry) => <EntryRow key={entry.finding.id} entry={entry} story={placeOf(leading).story} />}
                </Followers>
              </ul>
            ))
          }
        </Paged>
      </div>
    </PageSection>
  );
}
