import { MILESTONES, type Chart } from "@/lib/features/history/chart";
import { WAVE_MARKS } from "@/lib/view/marks";
import { Bar, GAP_PATTERN, MILESTONE_NAMES, MilestoneMark } from "./chart-marks";

const ITEM = "flex items-center gap-1.5";

/** Explains only what this chart shows. */
export function ChartLegend({ chart }: { chart: Chart }) {
  const states = new Set(chart.rows.flatMap(({ bars }) => bars.map(({ state }) => state)));
  states.delete("done");
  return (
    <ul aria-label="Legend of the chart" className="flex flex-wrap gap-x-4 gap-y-1 text-2xs text-muted">
      {MILESTONES.map((milestone) => (
        <li key={milestone} className={ITEM}>
          <MilestoneMark milestone={milestone} />
          {MILESTONE_NAMES[milestone].toLowerCase()}
        </li>
      ))}
      {[...states].map((state) => (
        <li key={state} className={ITEM}>
          <Bar state={state} className="w-5" />
          {WAVE_MARKS[state].word}
        </li>
      ))}
      {chart.gaps.length > 0 && (
        <li className={ITEM}>
          <span className={`h-3 w-5 rounded-[3px] ${GAP_PATTERN}`} />
          not watching
        </li>
      )}
    </ul>
  );
}
