import type { UnitSummary } from "@/lib/model/report";
import { Icon } from "@/components/widgets/icon";
import { PageLink } from "@/components/controls/page-link";
import { ReportedMark } from "@/components/marks/reported-mark";
import { useEstate } from "@/components/data/live-estate";
import { useAddress } from "@/components/data/use-address";
import { openUnit } from "@/components/data/selection";

type Unit = UnitSummary<string>;

const MOST_CHOICES = 200;

function ancestorsOf(unit: Unit, units: Unit[]): Unit[] {
  const ancestors: Unit[] = [];
  const parentOf = (child: Unit) => units.find((other) => other.id === child.parent);
  for (let next = parentOf(unit); next && next.id !== unit.id && !ancestors.includes(next); next = parentOf(next)) {
    ancestors.unshift(next);
  }
  return ancestors;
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
            className="truncate py-0.5 hover:text-ink hover:underline"
          >
            {ancestor.ref.name}
          </PageLink>
          <Icon name="next" className="size-3" />
        </span>
      ))}
      <div className="relative flex min-w-0 items-center gap-1.5 rounded has-focus-visible:outline-2">
        <h1 className="truncate text-lg font-semibold tracking-tight">{unit.ref.name}</h1>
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
          {units.slice(0, MOST_CHOICES).map((other) => (
            <option key={other.id} value={other.id}>
              {other.ref.name}: {other.status}
            </option>
          ))}
        </select>
      </div>
      <ReportedMark unit={unit} className="text-xs sm:ml-2" />
    </div>
  );
}
