"use client";

import type { RehearsalView } from "@/lib/features/rehearsal/views";
import { SUBJECT_TITLES } from "@/lib/features/rehearsal/words";
import { EmptyState } from "@/components/controls/empty-state";
import { useEstate } from "@/components/data/live-estate";
import { ApiError, useApi } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { NoUnits } from "@/components/coverage/no-units";
import { Outcome } from "./outcome";
import { ask, useQuestion } from "./question";
import { ScenarioForm } from "./scenario-form";
import { Stage } from "./stage";
import { SubjectPicker } from "./subject-picker";

/** Where the story is: with the unit that was asked about, one that is stuck or had to retry, or else the root. */
function firstUnit({ units, race, criticalPath }: RehearsalView, isAskedFor: boolean): string | undefined {
  if (race || isAskedFor) return race?.unit ?? units[0]?.id;
  const troubled = units.find(({ state, attempts }) => state === "stuck" || attempts > 1);
  return troubled?.id ?? criticalPath[0]?.unit ?? units[0]?.id;
}

export function RehearsalPage() {
  const { units } = useEstate();
  const question = useQuestion();
  const { unit } = useAddress().parameters;
  const { data: rehearsal, error, isPlaceholderData } = useApi<RehearsalView>("rehearsal", question, { keep: true });
  if (units.length === 0) return <NoUnits />;
  if (error instanceof ApiError && error.status === 403)
    return <EmptyState title="Rehearsal is not open to you">{error.message}</EmptyState>;
  if (error)
    return (
      <EmptyState tone="bad" title="This cannot be rehearsed">
        {error.message}
        {Object.values(question).some(Boolean) && (
          <button
            type="button"
            className="button"
            onClick={() => ask({ slow: undefined, finding: undefined, from: undefined, teardown: undefined })}
          >
            Rehearse the usual rebuild
          </button>
        )}
      </EmptyState>
    );
  const id = rehearsal && (unit ?? firstUnit(rehearsal, question.finding !== undefined));
  if (!rehearsal) return <EmptyState tone="busy" title="Rehearsing…" />;
  return (
    <div className="flex min-h-0 flex-1 flex-col xl:flex-row">
      <section
        aria-label="Rehearsal"
        aria-busy={isPlaceholderData}
        className="flex shrink-0 flex-col gap-5 border-line bg-surface p-4 wrap-anywhere *:shrink-0 max-xl:border-b lg:max-xl:max-h-64 lg:overflow-y-auto xl:w-80 xl:border-r"
      >
        <div>
          <h1 className="text-lg font-semibold tracking-tight">{SUBJECT_TITLES[rehearsal.when]}</h1>
          <p className="mt-0.5 text-xs text-muted">A simulation. Nothing is applied to any cluster.</p>
        </div>
        <Outcome rehearsal={rehearsal} current={id}>
          <SubjectPicker />
          {rehearsal.when !== "teardown" && <ScenarioForm rehearsal={rehearsal} />}
        </Outcome>
      </section>
      {id && <Stage rehearsal={rehearsal} id={id} />}
    </div>
  );
}
