import { fullName } from "@/lib/model/names";
import type { UnitSummary } from "@/lib/model/report";
import { unitMark } from "@/lib/present/layout/unit-mark";
import { StateIcon } from "@/components/marks/state-mark";
import { PageLink } from "./page-link";

/** A few units by their full names, each a link to its waves. */
export function UnitChoices({ label, units }: { label: string; units: readonly UnitSummary<string>[] }) {
  return (
    <ul aria-label={label} className="panel w-md max-w-full divide-y divide-line overflow-hidden text-left">
      {units.map((unit) => (
        <li key={unit.id}>
          <PageLink
            page="/waves"
            parameters={{ unit: unit.id }}
            className="flex gap-2.5 px-3 py-2 -outline-offset-2 hover:bg-canvas"
          >
            <StateIcon mark={unitMark(unit)} className="mt-1" />
            <span>
              <span className="block font-medium text-ink">{fullName(unit.ref)}</span>
              <span className="text-xs">{unit.status}</span>
            </span>
          </PageLink>
        </li>
      ))}
    </ul>
  );
}
