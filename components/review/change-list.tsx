import type { ReactNode } from "react";
import type { ReviewView } from "@/lib/features/diff/views";
import type { StoriedFinding } from "@/lib/view/views";
import type { FindingChange, Place, ResourceChange } from "@/lib/features/diff/model";
import { changesByStory, UNSEEN_TITLE } from "@/lib/present/format/diff-summary";
import { byStory, followersText } from "@/lib/view/stories";
import { CHANGE_MARKS } from "@/lib/present/layout/compare-units";
import { gateMark, type Mark } from "@/lib/view/marks";
import { figure, shortKind } from "@/lib/view/words";
import { uniqueBy } from "@/lib/base/collections";
import type { Gate } from "@/lib/model/report";
import { PageSection } from "@/components/controls/page-frame";
import { Paged } from "@/components/controls/paged";
import { changeAddress } from "@/components/data/use-address";
import { FindingDetails } from "@/components/findings/finding-details";
import { FindingList } from "@/components/findings/finding-list";
import { FindingRow } from "@/components/findings/finding-row";
import { StateMark } from "@/components/marks/state-mark";
import { NO_SELECTION } from "@/components/data/selection";

function Group<Item>({
  title,
  items,
  row,
}: {
  title: string;
  items: Item[];
  row: (item: Item, index: number) => ReactNode;
}) {
  if (items.length === 0) return null;
  return (
    <PageSection title={title} remark={figure(items.length)}>
      <div className="panel overflow-hidden">
        <Paged items={items} size={6}>
          {(shown) => <ul className="divide-y divide-line">{shown.map(row)}</ul>}
        </Paged>
      </div>
    </PageSection>
  );
}

function ChangeRow({ unit, what, children }: { unit?: string; what: string; children: ReactNode }) {
  return (
    <li>
      <button
        type="button"
        onClick={() => changeAddress({ unit, ...NO_SELECTION })}
        className="flex w-full flex-wrap items-center justify-between gap-x-4 px-4 py-2.5 text-left -outline-offset-2 hover:bg-canvas"
      >
        <span className="font-medium wrap-anywhere">{what}</span>
        <span className="flex flex-wrap items-center gap-x-2 text-muted">{children}</span>
      </button>
    </li>
  );
}

const placeText = ({ unit, phase, wave }: Place) => `${unit.name}, ${phase === "Sync" ? "wave" : phase} ${wave}`;

function resourceRow({ ref, before, after }: ResourceChange, index: number) {
  const mark: Mark = CHANGE_MARKS[before && after ? "moved" : after ? "added" : "removed"];
  return (
    <ChangeRow key={index} unit={(after ?? before)?.unitId} what={`${shortKind(ref.kind)} ${ref.name}`}>
      {before && placeText(before)} <StateMark mark={mark} /> {after && placeText(after)}
    </ChangeRow>
  );
}

const gateText = (gate: Gate<string> | undefined) => (gate ? <StateMark mark={gateMark(gate)} /> : "no gate");

/** The leading finding of a story, which opens to the others. */
function storyRow([lead, ...others]: [StoriedFinding, ...StoriedFinding[]], remark?: string) {
  const more = others.length > 0 && followersText(lead, others.length);
  return (
    <FindingRow key={`${lead.id} ${remark}`} finding={lead} remark={[remark, more].filter(Boolean).join(" · ")}>
      <FindingDetails finding={lead} detached />
      <FindingList findings={others} detached />
    </FindingRow>
  );
}

function changeRow([{ before, after }, ...others]: [FindingChange, ...FindingChange[]]) {
  const alike = uniqueBy(
    others.map((other) => other.after),
    ({ id }) => id,
  ).filter(({ id }) => id !== after.id);
  return storyRow([after, ...alike], `was: ${before.severity} ${before.rule}`);
}

export function FindingChanges({ findings }: Pick<ReviewView, "findings">) {
  return (
    <>
      <Group title="New findings" items={byStory(findings.new)} row={(story) => storyRow(story)} />
      <Group title="Not fixed, but replaced" items={changesByStory(findings.replaced)} row={changeRow} />
      <Group
        title={UNSEEN_TITLE}
        items={byStory(findings.unseen)}
        row={(story) => storyRow(story, "may still be there")}
      />
      <Group title="Changed findings" items={changesByStory(findings.changed)} row={changeRow} />
      <Group title="Fixed findings" items={byStory(findings.fixed)} row={(story) => storyRow(story, "fixed")} />
    </>
  );
}

export function OrderChanges({ resources, gates }: Pick<ReviewView, "resources" | "gates">) {
  return (
    <>
      <Group title="Moved between waves" items={resources.moved} row={resourceRow} />
      <Group
        title="Gates that changed"
        items={gates}
        row={({ place, label, before, after }, index) => (
          <ChangeRow key={index} unit={place.unitId} what={`${place.unit.name}, after ${label}`}>
            {gateText(before)} to {gateText(after)}
          </ChangeRow>
        )}
      />
      <Group title="Added and removed" items={[...resources.added, ...resources.removed]} row={resourceRow} />
    </>
  );
}
