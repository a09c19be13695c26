"use client";

import { PageFrame, PageSection, PageTitle } from "@/components/controls/page-frame";
import { PageLink } from "@/components/controls/page-link";
import { useEstate } from "@/components/data/live-estate";
import { useUnit } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { useIsLimited } from "@/components/data/viewer";
import { PendingUnit } from "@/components/coverage/no-such-unit";
import { NoUnits } from "@/components/coverage/no-units";
import { Comparison } from "./comparison";
import { RevisionPicker } from "./revision-picker";
import { UnitChoice } from "./unit-choice";
import { useRevisions } from "./use-review";
import { WaveTable } from "./wave-table";

/** What happens in each wave, starting at the root that has the most of them. */
function WaveReference() {
  const { units } = useEstate();
  const roots = units.filter((unit) => !unit.parent).sort((a, b) => b.waves.length - a.waves.length);
  const id = useAddress().parameters.unit ?? (roots[0] ?? units[0])?.id;
  const { data, error } = useUnit(id);
  if (!id) return <NoUnits />;
  const tools = (
    <>
      <UnitChoice units={units.map((unit) => unit.id).sort()} current={id} />
      <PageLink page="/waves" parameters={{ unit: id }} className="button">
        Show on the graph
      </PageLink>
    </>
  );
  return (
    <PageSection title="What happens in each wave" tools={tools}>
      {data ? <WaveTable view={data} /> : <PendingUnit id={id} error={error} />}
    </PageSection>
  );
}

const USUAL_BASES = ["origin/main", "origin/master", "main", "master"];

/** The comparisons that most people come for. */
function UsualComparisons() {
  const revisions = useRevisions().data?.revisions ?? [];
  const commits = revisions.filter(({ type }) => type === "commit");
  const [trunk] = USUAL_BASES.flatMap((name) => revisions.find((revision) => revision.name === name) ?? []);
  const choices = [
    trunk &&
      trunk.commit !== commits[0]?.commit && { label: `Merging this folder into ${trunk.name}`, base: trunk.name },
    commits.length > 0 && { label: "What is not committed yet", base: "HEAD" },
    commits.length > 1 && { label: "The last commit", base: "HEAD~1", head: "HEAD" },
  ].filter((choice) => typeof choice === "object");
  if (choices.length === 0) return null;
  return (
    <nav aria-label="Usual comparisons" className="panel flex flex-wrap items-center gap-2 px-4 py-3">
      <span className="mr-1 font-semibold">Judge</span>
      {choices.map(({ label, base, head }) => (
        <PageLink key={label} page="/review" parameters={{ base, head }} className="button">
          {label}
        </PageLink>
      ))}
    </nav>
  );
}

export function ReviewPage() {
  const { canReview } = useEstate();
  const lack = useIsLimited() ? "access to the whole estate" : "wavegate serve on a Git working folder";
  const { base } = useAddress().parameters;
  const isComparing = canReview && base;
  return (
    <PageFrame>
      <div className="flex flex-wrap items-end justify-between gap-3">
        {isComparing ? (
          <h1 className="text-xl font-semibold tracking-tight">Review</h1>
        ) : (
          <PageTitle title="Review">
            {canReview
              ? "Is it safe to merge? See what a change deletes, what is refused, and in what order it goes."
              : `The order of each sync. Comparing two revisions takes ${lack}.`}
          </PageTitle>
        )}
        {canReview && <RevisionPicker />}
      </div>
      {canReview && !base && <UsualComparisons />}
      {isComparing ? <Comparison /> : <WaveReference />}
    </PageFrame>
  );
}
