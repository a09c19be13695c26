import { memo } from "react";
import { fullName } from "@/lib/model/names";
import type { UnitSummary } from "@/lib/model/report";
import { isAlarming, unitMark } from "@/lib/present/layout/unit-mark";
import { PageLink } from "@/components/controls/page-link";
import { useAddress } from "@/components/data/use-address";
import { Age } from "@/components/marks/age";
import { ReportedMark } from "@/components/marks/reported-mark";
import { StateIcon } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";

type Unit = UnitSummary<string>;

function Standing({ unit }: { unit: Unit }) {
  const { status, headline, reported, sync } = unit;
  const isCalm = unitMark(unit).shape === "check" && sync?.phase !== "suspended";
  return (
    <>
      {!isCalm && (
        <span className={`text-xs text-muted ${unit.state === "planned" ? "" : "w-full"}`}>
          {status}
          {headline.since !== undefined && (
            <>
              {" · "}
              <Age inControl since={headline.since} />
            </>
          )}
        </span>
      )}
      {reported?.means !== "well" && <ReportedMark unit={unit} isBrief className="relative w-full text-xs" />}
    </>
  );
}

interface UnitRowProps {
  unit: Unit;
  label: string;
  distinction?: string;
  isCurrent: boolean;
  /** The rows under it tell the state. */
  isHeading?: boolean;
  /** It is one of several units of one name. */
  isPart?: boolean;
}

/** A name is never cut: one that does not fit takes another line. */
export const UnitRow = memo(function UnitRow({ unit, label, distinction, isCurrent, isHeading, isPart }: UnitRowProps) {
  const { path, parameters } = useAddress();
  const mark = unitMark(unit);
  const weight = isPart ? "text-xs leading-5" : isAlarming(mark) || isCurrent ? "font-medium" : "";
  return (
    <Tooltip text={fullName(unit.ref)}>
      <PageLink
        page={path}
        parameters={{ unit: unit.id, view: parameters.view }}
        aria-current={isCurrent || undefined}
        className="flex min-w-0 flex-1 gap-2 rounded-lg px-2 py-1 -outline-offset-2 hover:bg-canvas aria-[current]:bg-sunken"
      >
        <StateIcon mark={mark} labelled className="mt-1" />
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 wrap-anywhere">
          <span className={weight}>{label}</span>{" "}
          {distinction && <span className="text-xs text-muted">{distinction}</span>}
          {!isHeading && <Standing unit={unit} />}
        </span>
      </PageLink>
    </Tooltip>
  );
});
