import type { ReactNode } from "react";
import type { RehearsalView, RehearsedUnit } from "@/lib/features/rehearsal/views";
import { offsetText } from "@/lib/features/history/words";
import { markOf, type Mark } from "@/lib/view/marks";
import { countOf } from "@/lib/model/message";
import { describeRef, refKey } from "@/lib/model/ref";
import { Paged } from "@/components/controls/paged";
import { StateIcon } from "@/components/marks/state-mark";
import { seek } from "./question";

const GROUPS: [RehearsedUnit["state"], Mark][] = [
  ["stuck", markOf("bad", "Stuck")],
  ["held", markOf("idle", "Waiting behind")],
  ["converged", markOf("ok", "Converged")],
  ["unknown", markOf("unknown", "Not read in full")],
];

const OUTCOME_MARKS: Record<RehearsalView["outcome"], Mark> = {
  converged: markOf("ok", "Converges"),
  stuck: markOf("bad", "Does not converge"),
  unknown: markOf("unknown", "Not known"),
};

const ROW = "-mx-2 flex w-[calc(100%+1rem)] gap-2 rounded-lg px-2 py-1.5 text-left -outline-offset-2 hover:bg-sunken";

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <h2 className="eyebrow">{title}</h2>
      {children}
    </section>
  );
}

function OutcomeHeadline({ rehearsal: { outcome, summary, race, races } }: { rehearsal: RehearsalView }) {
  const mark = OUTCOME_MARKS[outcome];
  const risks = outcome !== "stuck" ? races.filter(({ severity }) => severity !== "note").length : 0;
  const remark =
    race?.summary ?? (risks > 0 && `Another timing can lose ${countOf(risks, "race")}. Choose one under Schedule.`);
  return (
    <section aria-label="Result" data-tone={mark.tone} className="rounded-xl border border-tint bg-wash px-3 py-2.5">
      <p aria-live="polite" className="flex gap-2 font-semibold text-tone">
        <StateIcon mark={mark} className="mt-1" /> {summary}
      </p>
      {remark && <p className="mt-1.5 text-xs leading-relaxed">{remark}</p>}
    </section>
  );
}

function UnitRow({ unit, mark, isCurrent }: { unit: RehearsedUnit; mark: Mark; isCurrent: boolean }) {
  const { id, ref, reason, attempts, at } = unit;
  return (
    <button
      type="button"
      aria-current={isCurrent}
      onClick={() => seek(undefined, id)}
      className={`${ROW} ${isCurrent ? "bg-sunken" : ""}`}
    >
      <StateIcon mark={mark} className="mt-1" />
      <span className="min-w-0 flex-1">
        <span className="font-medium">{ref.name}</span>{" "}
        {ref.kind !== "Application" && <span className="text-2xs text-muted">{ref.kind}</span>}
        <span className="block text-xs text-muted">
          {reason ?? (attempts > 1 && `After ${countOf(attempts, "attempt")}`)}
        </span>
      </span>
      {!reason && <span className="mt-0.5 text-xs text-muted tabular-nums">{offsetText(at)}</span>}
    </button>
  );
}

interface OutcomeProps {
  rehearsal: RehearsalView;
  /** The id of the unit on the stage. */
  current?: string;
  /** Goes under the result. */
  children: ReactNode;
}

/** How the rehearsal ends. Each line leads to its unit and its moment. */
export function Outcome({ rehearsal, current, children }: OutcomeProps) {
  const { units, criticalPath, assumptions, deletions } = rehearsal;
  const [stuck, held, converged, unknown] = GROUPS.map(([state, mark]) => {
    const group = units.filter((unit) => unit.state === state);
    if (state === "converged") group.sort((a, b) => b.at - a.at);
    return (
      group.length > 0 && (
        <Part
          key={state}
          title={`${state === "converged" && rehearsal.when === "teardown" ? "Gone" : mark.word} (${group.length})`}
        >
          <Paged items={group} size={6}>
            {(shown) =>
              shown.map((unit) => <UnitRow key={unit.id} unit={unit} mark={mark} isCurrent={unit.id === current} />)
            }
          </Paged>
        </Part>
      )
    );
  });
  return (
    <>
      <OutcomeHeadline rehearsal={rehearsal} />
      {children}
      {stuck}
      {criticalPath.length > 0 && (
        <Part title="Critical path">
          <ol>
            {criticalPath.map(({ at, unit, text }, index) => (
              <li key={index}>
                <button type="button" onClick={() => seek(at, unit)} className={`${ROW} text-xs`}>
                  <span className="min-w-9 shrink-0 text-right text-muted tabular-nums">{offsetText(at)}</span> {text}
                </button>
              </li>
            ))}
          </ol>
        </Part>
      )}
      {deletions.length > 0 && (
        <Part title={`Deletions (${deletions.length})`}>
          <Paged items={deletions} size={8}>
            {(shown) =>
              shown.map(({ ref, unit, at, goneAt }) => (
                <button key={refKey(ref)} type="button" onClick={() => seek(at, unit)} className={`${ROW} text-xs`}>
                  <span className="min-w-9 shrink-0 text-right text-muted tabular-nums">{offsetText(at)}</span>
                  {describeRef(ref)}
                  {goneAt === undefined && ", which never goes"}
                </button>
              ))
            }
          </Paged>
        </Part>
      )}
      {held}
      {unknown}
      {converged}
      <Part title="Assumed">
        <ul className="flex list-disc flex-col gap-1.5 pl-4 text-xs text-muted">
          {assumptions.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      </Part>
    </>
  );
}
