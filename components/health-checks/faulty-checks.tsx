import { SEVERITY_MARKS } from "@/lib/view/marks";
import { byStory, followersSentence } from "@/lib/view/stories";
import type { StoriedFinding } from "@/lib/view/views";
import { figure } from "@/lib/view/words";
import { PageSection } from "@/components/controls/page-frame";
import { Paged } from "@/components/controls/paged";
import { Advice, Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";
import { StateIcon } from "@/components/marks/state-mark";

function FaultRow({ story }: { story: [StoriedFinding, ...StoriedFinding[]] }) {
  const [{ severity, message, source, advice }] = story;
  return (
    <li className="grid gap-x-8 gap-y-2 px-4 py-3 wrap-anywhere lg:grid-cols-2">
      <div className="flex gap-2.5">
        <StateIcon mark={SEVERITY_MARKS[severity]} labelled className="mt-1" />
        <div className="flex min-w-0 flex-col items-start gap-1">
          <p className="font-medium">
            <Prose>{message}</Prose>
          </p>
          {source && <SourceLink source={source} />}
          {story.length > 1 && <p className="text-xs text-muted">And {followersSentence(story)}.</p>}
        </div>
      </div>
      {advice && (
        <div className="flex min-w-0 flex-col gap-1.5">
          <h3 className="eyebrow">What works</h3>
          <Advice>{advice.replace("\n\n", "\n")}</Advice>
        </div>
      )}
    </li>
  );
}

/** The checks that someone wrote and that are not in force, each beside the form that works. */
export function FaultyChecks({ faults }: { faults: StoriedFinding[] }) {
  if (faults.length === 0) return null;
  return (
    <PageSection title="Checks that never load, or do not work" remark={figure(faults.length)}>
      <div className="panel overflow-hidden">
        <Paged items={byStory(faults)} size={4}>
          {(shown) => (
            <ul className="divide-y divide-line">
              {shown.map((story) => (
                <FaultRow key={story[0].id} story={story} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </PageSection>
  );
}
