import { useMemo, useState, type ReactNode } from "react";
import type { UnitSummary } from "@/lib/model/report";
import { branchesOf, distinctionOf, type Branch } from "@/lib/present/layout/unit-branches";
import { isAlarming, unitMark } from "@/lib/present/layout/unit-mark";
import { outlineOf, type OutlineRow } from "@/lib/present/layout/unit-outline";
import { figure } from "@/lib/view/words";
import { hasWords } from "@/components/controls/filters";
import { Paged } from "@/components/controls/paged";
import { StateIcon } from "@/components/marks/state-mark";
import { Icon } from "@/components/widgets/icon";
import { UnitRow } from "./unit-row";

type Unit = UnitSummary<string>;

const ROWS_AT_FIRST = 100;
/** The list grows this far to show the unit that is on the screen. */
const ROWS_TO_CURRENT = 400;
const DEEPEST_INDENT = 5;

const bringIntoView = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

interface RowProps {
  row: OutlineRow;
  current: string | undefined;
  /** Absent while a filter decides what is open. */
  onOpen?: (branch: string, isOpen: boolean) => void;
}

/** A closed branch still shows that something in it is wrong. Its worst unit is down its first branches. */
function TroubleInside({
  branch: {
    inner: [first],
  },
}: {
  branch: Branch;
}) {
  if (!first) return null;
  const mark = unitMark(first.worst);
  return isAlarming(mark) ? <StateIcon mark={mark} /> : <TroubleInside branch={first} />;
}

function BranchRow({ row: { branch, isOpen }, current, onOpen }: RowProps) {
  const { id, units, worst, label, distinction, inner } = branch;
  const isCurrent = units.some((unit) => unit.id === current);
  const showsParts = isCurrent && units.length > 1;
  return (
    <div ref={isCurrent ? bringIntoView : undefined} className="min-w-0 flex-1">
      <div className="flex items-start">
        <UnitRow unit={worst} {...{ label, distinction }} isCurrent={isCurrent && !showsParts} isHeading={showsParts} />
        {inner.length > 0 && onOpen && (
          <button
            type="button"
            aria-expanded={isOpen}
            aria-label={`${figure(inner.length)} in ${worst.ref.name}`}
            onClick={() => onOpen(id, !isOpen)}
            className="flex h-7 shrink-0 items-center gap-0.5 rounded-lg px-1.5 text-2xs text-muted tabular-nums -outline-offset-2 hover:bg-sunken"
          >
            {!isOpen && <TroubleInside branch={branch} />} {figure(inner.length)}{" "}
            <Icon name="next" className={`size-3 ${isOpen ? "rotate-90" : ""}`} />
          </button>
        )}
      </div>
      {showsParts &&
        units.map((unit) => (
          <div key={unit.id} className="flex pl-5">
            <UnitRow isPart unit={unit} label={distinctionOf(unit, units) ?? label} isCurrent={unit.id === current} />
          </div>
        ))}
    </div>
  );
}

function Row({ row, current, onOpen }: RowProps) {
  const { branch, depth, rest } = row;
  return (
    <li aria-level={depth + 1} className="flex">
      {Array.from({ length: Math.min(depth, DEEPEST_INDENT) }, (_, level) => (
        <span key={level} className={"ml-2.75 shrink-0 border-l border-line-strong"} />
      ))}
      {rest ? (
        <button
          type="button"
          onClick={() => onOpen?.(branch.id, true)}
          className="flex flex-1 items-center gap-2 rounded-lg px-2 py-1.5 text-xs font-medium text-accent -outline-offset-2 hover:bg-canvas"
        >
          <Icon name="plus" /> Show {figure(rest)} more <span className="sr-only">in {branch.worst.ref.name}</span>
        </button>
      ) : (
        <BranchRow row={row} current={current} onOpen={onOpen} />
      )}
    </li>
  );
}

interface UnitListProps {
  units: Unit[];
  current: string | undefined;
  toggle: ReactNode;
}

/** The units as a tree, each under the one that applies it. */
export function UnitList({ units, current, toggle }: UnitListProps) {
  const [query, setQuery] = useState("");
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const roots = useMemo(() => branchesOf(units), [units]);
  const matches = query.trim() ? (unit: Unit) => hasWords(`${unit.id} ${unit.status}`, query) : undefined;
  const rows = outlineOf(roots, { current, opened, matches });
  const place = rows.findIndex(({ branch }) => branch.units.some(({ id }) => id === current));
  const onOpen = matches ? undefined : (id: string, isOpen: boolean) => setOpened(new Map(opened).set(id, isOpen));
  return (
    <nav aria-label="Units, worst first" className="flex min-w-0 flex-1 flex-col">
      <div className="flex flex-col gap-2 p-3 pb-2">
        <div className="flex gap-1.5">
          <input
            type="search"
            aria-label="Filter units"
            placeholder="Filter units"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            className="field flex-1"
          />
          {toggle}
        </div>
        <p className="eyebrow flex justify-between px-1 pt-1">
          Worst first <span>{figure((matches ? units.filter(matches) : units).length)}</span>
        </p>
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto px-1.5 pb-2">
        {rows.length === 0 && <p className="px-2.5 py-1 text-muted">No unit matches this filter.</p>}
        <Paged items={rows} size={Math.max(ROWS_AT_FIRST, place < ROWS_TO_CURRENT ? place + 1 : 0)}>
          {(shown) => (
            <ul>
              {shown.map((row) => (
                <Row key={`${row.branch.id}${row.rest ? " rest" : ""}`} row={row} current={current} onOpen={onOpen} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </nav>
  );
}
