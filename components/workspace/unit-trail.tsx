import { useMemo } from "react";
import type { UnitSummary } from "@/lib/model/report";
import { branchesOf, distinctionOf } from "@/lib/present/layout/unit-branches";
import { outlineOf } from "@/lib/present/layout/unit-outline";
import { Icon } from "@/components/widgets/icon";
import { PageLink } from "@/components/controls/page-link";
import { ControllerLink } from "@/components/marks/controller-link";
import { ReportedMark } from "@/components/marks/reported-mark";
import { useEstate } from "@/components/data/live-estate";
import { useAddress } from "@/components/data/use-address";
import { openUnit } from "@/components/data/selection";

type Unit = UnitSummary<string>;

const MOST_CHOICES = 300;
/** An em space, since an option drops plain ones. */
const INDENT = "\u2003";

function ancestorsOf(unit: Unit, units: Unit[]): Unit[] {
  const ancestors: Unit[] = [];
  const parentOf = (child: Unit) => units.find((other) => other.id === child.parent);
  for (let next = parentOf(unit); next && next.id !== unit.id && !ancestors.includes(next); next = parentOf(next)) {
    ancestors.unshift(next);
  }
  return ancestors;
}

/** The tree of units. The units of one name are one choice, until one of them is on the screen. */
function UnitOptions({ units, current }: { units: Unit[]; current: string }) {
  const rows = useMemo(() => outlineOf(branchesOf(units), { matches: () => true }), [units]);
  return rows.slice(0, MOST_CHOICES).flatMap(({ branch, depth }) => {
    const parts = branch.units.some(({ id }) => id === current) ? branch.units : [branch.worst];
    return parts.map((part) => {
      const distinction = distinctionOf(part, parts) ?? branch.distinction;
      return (
        <option key={part.id} value={part.id}>
          {`${INDENT.repeat(depth)}${branch.label}${distinction ? ` (${distinction})` : ""}: ${part.status}`}
        </option>
      );
    });
  });
}

/** The way down through an app of apps. On a narrow screen it also stands in for the list of units. */
export function UnitTrail({ unit, alwaysPicks }: { unit: Unit; alwaysPicks?: boolean }) {
  const { units } = useEstate();
  const picker = alwaysPicks ? "" : "xl:hidden";
  const { path } = useAddress();
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-x-1.5">
      {ancestorsOf(unit, units).map((ancestor) => (
        <span key={ancestor.id} className="flex min-w-0 items-center gap-1.5 text-muted">
          <PageLink
            page={path}
            parameters={{ unit: ancestor.id }}
            className="py-0.5 wrap-anywhere hover:text-ink hover:underline"
          >
            {ancestor.ref.name}
          </PageLink>
          <Icon name="next" className="size-3" />
        </span>
      ))}
      <div className="relative flex min-w-0 items-center gap-1.5 rounded has-focus-visible:outline-2">
        <h1 className="text-lg leading-tight wrap-anywhere font-semibold tracking-tight">{unit.ref.name}</h1>
        <Icon name="next" className={`rotate-90 text-muted ${picker}`} />
        <select
          aria-label="Unit"
          value=""
          onChange={({ target }) => openUnit(target.value)}
          className={`absolute inset-0 w-full opacity-0 ${picker}`}
        >
          <option value="" disabled>
            Worst first
          </option>
          <UnitOptions units={units} current={unit.id} />
        </select>
      </div>
      <ReportedMark unit={unit} className="text-xs sm:ml-2" />
      <ControllerLink unit={unit} />
    </div>
  );
}
