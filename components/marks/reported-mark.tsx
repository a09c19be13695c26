import type { UnitSummary } from "@/lib/model/report";
import { reportedMark } from "@/lib/view/marks";
import { CONTROLLER_NAMES } from "@/lib/view/words";

interface ReportedMarkProps {
  unit: Pick<UnitSummary<string>, "controller" | "reported">;
  /** Keeps to one line, for a narrow list. */
  isBrief?: boolean;
  className?: string;
}

/** What a unit's controller itself says of it, and why Wavegate says better if it does. */
export function ReportedMark({ unit: { controller, reported }, isBrief, className = "" }: ReportedMarkProps) {
  if (!reported) return null;
  const { tone, word } = reportedMark(reported);
  return (
    <span className={`text-muted ${isBrief ? "block truncate" : "wrap-anywhere"} ${className}`}>
      <span className={isBrief ? "sr-only" : ""}>{CONTROLLER_NAMES[controller]}: </span>
      <span data-tone={tone} className={tone === "ok" ? "" : "text-tone"}>
        {word}
      </span>
      {reported.overruledBecause && !isBrief && `. ${reported.overruledBecause}`}
    </span>
  );
}
