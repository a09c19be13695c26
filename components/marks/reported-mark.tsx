import type { UnitSummary } from "@/lib/model/report";
import { reportedMark } from "@/lib/view/marks";
import { CONTROLLER_NAMES } from "@/lib/view/words";
import { StateMark } from "./state-mark";

interface ReportedMarkProps {
  unit: Pick<UnitSummary<string>, "controller" | "reported">;
  className?: string;
}

/** What a unit's controller itself says of it, and why Wavegate says better if it does. */
export function ReportedMark({ unit: { controller, reported }, className = "" }: ReportedMarkProps) {
  if (!reported) return null;
  return (
    <span className={`inline-flex max-w-full min-w-0 flex-wrap items-center gap-x-[0.4em] text-muted ${className}`}>
      {CONTROLLER_NAMES[controller]}: <StateMark mark={reportedMark(reported)} />
      {reported.overruledBecause && <span className="text-xs">{reported.overruledBecause}</span>}
    </span>
  );
}
