import { MILESTONES, type Chart, type ChartRow, type Milestone } from "@/lib/features/history/chart";
import { Bar, leftOf, MILESTONE_NAMES, MilestoneMark, spanOf } from "./chart-marks";

const CENTRED = "absolute top-1/2 -translate-y-1/2";
const PLACES: Record<Milestone, string> = { applied: CENTRED, passed: "absolute bottom-1/2 mb-1.5", ready: CENTRED };
const HEAD = "h-(--head) pb-1 text-right align-bottom text-2xs font-medium whitespace-nowrap text-muted";

function Track({ chart, row }: { chart: Chart; row: ChartRow }) {
  return (
    <div aria-hidden className="relative h-(--row)">
      {row.bars.map((bar) => (
        <Bar key={bar.from} state={bar.state} style={spanOf(chart, bar)} className={CENTRED} />
      ))}
      {MILESTONES.map((milestone) => {
        const { at = NaN } = row.milestones[milestone] ?? {};
        return (
          at >= chart.from &&
          at <= chart.to && (
            <span
              key={milestone}
              style={{ left: leftOf(chart, at) }}
              className={`-translate-x-1/2 ${PLACES[milestone]}`}
            >
              <MilestoneMark milestone={milestone} />
            </span>
          )
        );
      })}
    </div>
  );
}

/** The bars, in a table that also gives their times. A narrow chart leaves those to screen readers. */
export function ChartRows({ chart, label }: { chart: Chart; label: string }) {
  const time = "w-0 p-0 text-right text-muted @4xl:w-20 @max-4xl:*:sr-only";
  return (
    <table aria-label={label} className="relative w-full table-fixed border-collapse text-xs tabular-nums">
      <thead>
        <tr>
          <th scope="col" className={`w-(--left) ${HEAD}`}>
            <span className="sr-only">Wave</span>
          </th>
          <td />
          {MILESTONES.map((milestone) => (
            <th key={milestone} scope="col" className={`${time} ${HEAD} @4xl:pb-1`}>
              <span>{MILESTONE_NAMES[milestone]}</span>
            </th>
          ))}
          <th scope="col" className={`w-(--took) ${HEAD}`}>
            {chart.rows.length > 0 ? "Took" : <span className="sr-only">Took</span>}
          </th>
        </tr>
      </thead>
      <tbody>
        {chart.rows.map((row) => (
          <tr key={row.id}>
            <th scope="row" className="p-0 pr-3 text-left leading-none font-medium wrap-anywhere normal-nums">
              {row.label}
            </th>
            <td className="p-0">
              <Track chart={chart} row={row} />
            </td>
            {MILESTONES.map((milestone) => (
              <td key={milestone} className={time}>
                <span>{row.milestones[milestone]?.text ?? "–"}</span>
              </td>
            ))}
            <td className={`p-0 pl-2 text-right leading-none ${row.isSlowest ? "font-semibold" : "text-muted"}`}>
              {row.took ?? "–"}
              {row.isSlowest && <span className="sr-only">, the slowest</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
