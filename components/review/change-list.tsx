import type { ReactNode } from "react";
import type { ReviewView } from "@/lib/api/views";
import type { Place, ResourceChange } from "@/lib/diff/model";
import { CHANGE_MARKS } from "@/lib/layout/compare-units";
import { gateMark, type Mark } from "@/lib/layout/marks";
import { figure, shortKind } from "@/lib/layout/words";
import type { Finding } from "@/lib/model/finding";
import type { Gate } from "@/lib/model/report";
import { PageSection } from "../controls/page-frame";
import { Paged } from "../controls/paged";
import { changeAddress } from "../data/use-address";
import { FindingDetails } from "../findings/finding-details";
import { FindingRow } from "../findings/finding-row";
import { StateMark } from "../marks/state-mark";
import { NO_SELECTION } from "../waves/selection";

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

function findingRow(finding: Finding<string>, remark?: string) {
  return (
    <FindingRow key={finding.id} finding={finding} remark={remark}>
      <FindingDetails finding={finding} detached />
    </FindingRow>
  );
}

export function FindingChanges({ findings }: Pick<ReviewView, "findings">) {
  return (
    <>
      <Group title="New findings" items={findings.new} row={(finding) => findingRow(finding)} />
      <Group
        title="Changed findings"
        items={findings.changed}
        row={({ before, after }) => findingRow(after, `was: ${before.severity} ${before.rule}`)}
      />
      <Group title="Fixed findings" items={findings.fixed} row={(finding) => findingRow(finding, "fixed")} />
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
