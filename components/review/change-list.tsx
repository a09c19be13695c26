import type { ReactNode } from "react";
import type { ReviewView } from "@/lib/features/diff/views";
import type { StoriedFinding } from "@/lib/view/views";
import type { FindingChange, GateChange, OrderSettingChange, Place, ResourceChange } from "@/lib/features/diff/model";
import { alikeSettings, changesByStory, settingText, UNSEEN_TITLE } from "@/lib/present/format/diff-summary";
import { unitId } from "@/lib/model/ref";
import type { Rooted } from "@/lib/view/alternatives";
import { byStory, followersText } from "@/lib/view/stories";
import { CHANGE_MARKS } from "@/lib/present/layout/change-marks";
import { gateMark } from "@/lib/view/marks";
import { figure, shortKind } from "@/lib/view/words";
import { uniqueBy } from "@/lib/base/collections";
import type { Gate } from "@/lib/model/report";
import { PageSection } from "@/components/controls/page-frame";
import { Paged } from "@/components/controls/paged";
import { FindingDetails } from "@/components/findings/finding-details";
import { FindingList } from "@/components/findings/finding-list";
import { FindingRow } from "@/components/findings/finding-row";
import { Prose } from "@/components/marks/prose";
import { StateMark } from "@/components/marks/state-mark";
import { showOnGraph } from "./unit-choice";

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

interface ChangeRowProps {
  unit?: string;
  /** The change that the row tells, which knows its roots. */
  change: Rooted<object>;
  what: string;
  children: ReactNode;
}

function ChangeRow({ unit, change, what, children }: ChangeRowProps) {
  return (
    <li>
      <button
        type="button"
        onClick={() => showOnGraph(unit, change.roots?.[0])}
        className="flex w-full flex-wrap items-center justify-between gap-x-4 px-4 py-2.5 text-left -outline-offset-2 hover:bg-canvas"
      >
        <span className="font-medium wrap-anywhere">{what}</span>
        <span className="flex flex-wrap items-center gap-x-2 text-muted wrap-anywhere sm:justify-end">{children}</span>
      </button>
    </li>
  );
}

const placeText = ({ unit, label }: Place) => [unit.name, label].filter(Boolean).join(", ");

function resourceRow(change: ResourceChange, index: number) {
  const { ref, before, after } = change;
  return (
    <ChangeRow key={index} unit={(after ?? before)?.unitId} change={change} what={`${shortKind(ref.kind)} ${ref.name}`}>
      {before && placeText(before)} <StateMark mark={CHANGE_MARKS.moved} /> {after && placeText(after)}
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

/** The merge's own findings. They are its verdict's reasons, so they need no heading. */
export function MergeFindings({ findings }: { findings: StoriedFinding[] }) {
  if (findings.length === 0) return null;
  return (
    <section aria-label="Findings about the merge" className="panel overflow-hidden">
      <Paged items={byStory(findings)} size={3}>
        {(shown) => <ul className="divide-y divide-line">{shown.map((story) => storyRow(story))}</ul>}
      </Paged>
    </section>
  );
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

function settingRow(change: OrderSettingChange, index: number) {
  const { unit } = change;
  return (
    <ChangeRow key={index} unit={unitId(unit)} change={change} what={`${unit.kind} ${unit.name}`}>
      <span className="font-mono text-xs text-ink">{settingText(change, "→")}</span>
    </ChangeRow>
  );
}

function gateRow(change: GateChange, index: number) {
  const { place, label, before, after } = change;
  return (
    <ChangeRow key={index} unit={place.unitId} change={change} what={`${place.unit.name}, after ${label}`}>
      {gateText(before)} <span>to</span> {gateText(after)}
      {after && after.verdict !== "holds" && (
        <span className="w-full text-xs sm:text-right">
          <Prose>{after.why}</Prose>
        </span>
      )}
    </ChangeRow>
  );
}

/** What is added or removed is in the plan already. */
export function OrderChanges({ review: { settings, resources, gates } }: { review: ReviewView }) {
  const rarestFirst = alikeSettings(settings).sort((a, b) => a.length - b.length);
  return (
    <>
      <Group title="Order settings that changed" items={rarestFirst.flat()} row={settingRow} />
      <Group title="Gates that changed" items={gates} row={gateRow} />
      <Group title="Moved between waves" items={resources.moved} row={resourceRow} />
    </>
  );
}
