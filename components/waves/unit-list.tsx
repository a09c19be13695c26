import { memo, useState, type ReactNode } from "react";
import { unitMark } from "@/lib/present/layout/unit-mark";
import { figure } from "@/lib/view/words";
import { groupBy } from "@/lib/base/collections";
import type { UnitSummary } from "@/lib/model/report";
import { hasWords } from "@/components/controls/filters";
import { PageLink } from "@/components/controls/page-link";
import { Paged } from "@/components/controls/paged";
import { useAddress } from "@/components/data/use-address";
import { Age } from "@/components/marks/age";
import { Name } from "@/components/marks/name";
import { ReportedMark } from "@/components/marks/reported-mark";
import { StateIcon } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";

type Unit = UnitSummary<string>;

/** What tells a unit from those of the same name. */
function distinction({ ref }: Unit, namesakes: Unit[] = []): string | undefined {
  const part = (["kind", "cluster", "namespace"] as const).find((key) =>
    namesakes.some((one) => one.ref[key] !== ref[key]),
  );
  return part && ref[part];
}

interface UnitRowProps {
  unit: Unit;
  current: boolean;
  ambiguous?: string;
}

const UnitRow = memo(function UnitRow({ unit, current, ambiguous }: UnitRowProps) {
  const { path, parameters } = useAddress();
  const calm = unitMark(unit).shape === "check" && unit.sync?.phase !== "suspended";
  return (
    <Tooltip text={unit.id}>
      <PageLink
        page={path}
        parameters={{ unit: unit.id, view: parameters.view }}
        aria-current={current || undefined}

        className="flex gap-2.5 rounded-lg px-2.5 py-1.5 -outline-offset-2 hover:bg-canvas aria-[current]:bg-sunken"
      >
        <StateIcon mark={unitMark(unit)} labelled className="mt-1" />
        <span className="min-w-0">
          <span className={`flex items-baseline gap-1.5 ${calm ? "" : "font-medium"}`}>
            <Name>{unit.ref.name}</Name>{" "}
            {ambiguous && (
              <span className="max-w-1/2 shrink-0 truncate text-xs font-normal text-muted">{ambiguous}</span>
            )}
          </span>
          <span className={calm ? "hidden" : "block truncate text-xs text-muted"}>
            {unit.status}
            {unit.headline.since !== undefined && (
              <>
                {" · "}
                <Age inControl since={unit.headline.since} />
              </>
            )}
          </span>
          {unit.reported?.means !== "well" && <ReportedMark unit={unit} isBrief className="relative text-xs" />}
        </span>
      </PageLink>
    </Tooltip>
  );
});

export function UnitList({
  units,
  current,
  toggle,
}: {
  units: Unit[];
  current: string | undefined;
  toggle: ReactNode;
}) {
  const [query, setQuery] = useState("");
  const matching = units.filter((unit) => hasWords(`${unit.id} ${unit.status}`, query));
  const named = groupBy(units, (unit) => unit.ref.name);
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
          Worst first <span>{figure(matching.length)}</span>
        </p>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-1.5 pb-2">
        <Paged items={matching} size={60}>
          {(shown) => (
            <ul>
              {shown.map((unit) => (
                <li key={unit.id}>
                  <UnitRow
                    unit={unit}
                    current={unit.id === current}
                    ambiguous={distinction(unit, named.get(unit.ref.name))}
                  />
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </nav>
  );
}
