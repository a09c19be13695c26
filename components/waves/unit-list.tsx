import { useState } from "react";
import { unitMark } from "@/lib/layout/unit-mark";
import { groupBy } from "@/lib/model/collections";
import type { UnitSummary } from "@/lib/model/report";
import { hasWords } from "../controls/filters";
import { PageLink } from "../controls/page-link";
import { Paged } from "../controls/paged";
import { useAddress } from "../data/use-address";
import { Age } from "../marks/age";
import { StateIcon } from "../marks/state-mark";

type Unit = UnitSummary<string>;

function UnitRow({ unit, current, ambiguous }: { unit: Unit; current: boolean; ambiguous: boolean }) {
  const { path, parameters } = useAddress();
  const calm = unitMark(unit).tone === "ok";
  return (
    <PageLink
      page={path}
      parameters={{ unit: unit.id, view: parameters.view }}
      aria-current={current || undefined}
      title={unit.id}
      className="flex gap-2.5 rounded-lg px-2.5 py-1.5 -outline-offset-2 hover:bg-canvas aria-[current]:bg-sunken"
    >
      <StateIcon mark={unitMark(unit)} labelled className="mt-1" />
      <span className="min-w-0">
        <span className={`block truncate ${calm ? "" : "font-medium"}`}>
          {unit.ref.name} {ambiguous && <span className="text-xs font-normal text-muted">{unit.ref.kind}</span>}
        </span>
        <span className={calm ? "hidden" : "block truncate text-xs text-muted"}>
          {unit.status}
          {unit.headline.since !== undefined && (
            <>
              {" · "}
              <Age since={unit.headline.since} />
            </>
          )}
        </span>
      </span>
    </PageLink>
  );
}

export function UnitList({ units, current }: { units: Unit[]; current: string | undefined }) {
  const [query, setQuery] = useState("");
  const matching = units.filter((unit) => hasWords(`${unit.id} ${unit.status}`, query));
  const named = groupBy(units, (unit) => unit.ref.name);
  return (
    <nav
      aria-label="Units, worst first"
      className="flex w-56 shrink-0 flex-col border-r border-line bg-surface max-xl:hidden 2xl:w-64"
    >
      <div className="flex flex-col gap-2 p-3 pb-2">
        <input
          type="search"
          aria-label="Filter units"
          placeholder="Filter units"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          className="field"
        />
        <p className="eyebrow flex justify-between px-1 pt-1">
          Worst first <span>{matching.length}</span>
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
                    ambiguous={named.get(unit.ref.name)?.length !== 1}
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
