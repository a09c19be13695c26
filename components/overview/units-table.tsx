import { SEVERITY_MARKS } from "@/lib/view/marks";
import { unitMark } from "@/lib/present/layout/unit-mark";
import { operatorName, unitName } from "@/lib/view/words";
import { SEVERITIES } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import type { UnitSummary } from "@/lib/model/report";
import { PageLink } from "@/components/controls/page-link";
import { Paged } from "@/components/controls/paged";
import { ReportedMark } from "@/components/marks/reported-mark";
import { StateIcon, StateMark } from "@/components/marks/state-mark";
import { WaveStrip } from "@/components/marks/wave-strip";
import { TextTooltip } from "@/components/widgets/tooltip";

type Unit = UnitSummary<string>;

/** A column that would be empty from top to bottom is left out. */
interface Columns {
  reported: boolean;
  needs: boolean;
  rebuild: boolean;
}

function UnitRow({ unit, columns }: { unit: Unit; columns: Columns }) {
  const mark = unitMark(unit);
  const { rebuild } = unit.counts;
  const worst = SEVERITIES.find((severity) => rebuild[severity] > 0);
  const operators = [...new Set(unit.needs.map((need) => operatorName(need.operator)))];
  const needs = unit.needs.map(({ operator, verdict }) => `${operator.name}: ${verdict}`).join("\n");
  return (
    <tr className="relative hover:bg-canvas">
      <th scope="row" className="font-medium">
        <PageLink
          page="/waves"
          parameters={{ unit: unit.id }}
          className="flex items-center gap-2.5 after:absolute after:inset-0"
        >
          <StateIcon mark={mark} labelled />
          <span className="truncate">
            {unit.ref.name}{" "}
            <span className="ml-1 text-xs font-normal text-muted max-md:hidden">
              {unit.parent ? `in ${unitName(unit.parent)}` : unit.ref.kind}
            </span>
          </span>
        </PageLink>
      </th>
      <td
        data-tone={mark.tone}
        className={`md:truncate ${mark.tone === "bad" ? "font-medium text-tone" : "text-muted"}`}
      >
        {unit.status + (unit.silenced ? " (silenced)" : "")}
        <ReportedMark unit={unit} className="block text-xs font-normal md:hidden" />
      </td>
      {columns.reported && (
        <td className="max-md:hidden">
          <ReportedMark unit={unit} />
        </td>
      )}
      <td className="max-md:hidden">
        {unit.contents !== "unread" && <WaveStrip waves={unit.waves} className="max-w-full align-top" />}
      </td>
      {columns.needs && (
        <td className="truncate text-muted max-lg:hidden">
          <TextTooltip text={needs}>
            <span className="relative">
              {operators.length > 1 && <span className="chip mr-1.5 py-0">{operators.length}</span>}
              {operators.join(", ")}
            </span>
          </TextTooltip>
        </td>
      )}
      {columns.rebuild && (
        <td className="max-md:hidden">
          {worst && (
            <StateMark
              mark={{ ...SEVERITY_MARKS[worst], word: countOf(rebuild[worst], worst) }}
              className="align-top"
            />
          )}
        </td>
      )}
    </tr>
  );
}

export function UnitsTable({ units }: { units: Unit[] }) {
  if (units.length === 0) return <p className="panel p-6 text-center text-muted">No unit matches these filters.</p>;
  const columns = {
    reported: units.some(({ reported }) => reported),
    needs: units.some(({ needs }) => needs.length > 0),
    rebuild: units.some(({ counts }) => SEVERITIES.some((severity) => counts.rebuild[severity] > 0)),
  };
  return (
    <div className="panel overflow-hidden">
      <Paged items={units} size={10}>
        {(shown) => (
          <table className="data-table table-fixed">
            <thead>
              <tr>
                <th scope="col" className={`w-1/2 ${columns.reported ? "md:w-[22%]" : "md:w-[28%]"}`}>
                  Unit
                </th>
                <th scope="col">State</th>
                {columns.reported && (
                  <th scope="col" className="max-md:hidden">
                    Controller says
                  </th>
                )}
                <th scope="col" className={`max-md:hidden ${columns.reported ? "w-[13%]" : "w-[19%]"}`}>
                  Waves
                </th>
                {columns.needs && (
                  <th scope="col" className={`max-lg:hidden ${columns.reported ? "w-[14%]" : "w-[23%]"}`}>
                    Needs
                  </th>
                )}
                {columns.rebuild && (
                  <th scope="col" className="w-36 max-md:hidden">
                    On a rebuild
                  </th>
                )}
              </tr>
            </thead>
            <tbody>
              {shown.map((unit) => (
                <UnitRow key={unit.id} unit={unit} columns={columns} />
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </div>
  );
}
