import { SEVERITY_MARKS } from "@/lib/view/marks";
import { deepestFault, heldUpText } from "@/lib/view/words";
import type { Story } from "@/lib/model/finding";
import type { UnitSummary } from "@/lib/model/report";
import { Icon } from "@/components/widgets/icon";
import { PageLink } from "@/components/controls/page-link";
import { Paged } from "@/components/controls/paged";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { WaveStrip } from "@/components/marks/wave-strip";

function Cause({ story, unit }: { story: Story<string>; unit?: UnitSummary<string> }) {
  const mark = SEVERITY_MARKS[story.severity];
  const root = deepestFault(story.evidence);
  const heldUp = heldUpText(story.heldUp);
  const target = story.unit
    ? { page: "/waves", parameters: { unit: story.unit, node: story.node } }
    : { page: "/findings", parameters: { finding: story.findings[0] } };
  return (
    <PageLink
      {...target}
      data-tone={mark.tone}
      className="group flex gap-3 px-4 py-3.5 -outline-offset-2 hover:bg-wash"
    >
      <StateIcon mark={mark} labelled className="mt-0.5 text-base" />
      <span className="flex min-w-0 flex-1 gap-x-8 gap-y-2 max-md:flex-col">
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className="block text-[15px] leading-snug font-semibold tracking-tight">
            <Prose>{story.title}</Prose>
          </span>
          <span className="mt-1 line-clamp-2 text-muted">
            {root ? (
              <>
                <span className="font-medium text-ink">{root.name}</span>: {root.step.summary}
              </>
            ) : (
              <Prose>{story.detail ?? ""}</Prose>
            )}
          </span>
          {story.when === "rebuild" && story.findings.length > 1 && (
            <span className="mt-1 block text-xs font-medium">{story.findings.length} findings, one thing to do</span>
          )}
        </span>
        <span className="flex shrink-0 flex-col gap-1 text-xs text-muted md:w-72 xl:w-80">
          {unit && (
            <span className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 text-sm font-medium text-ink">
              <span className="truncate">{unit.ref.name}</span>{" "}
              {unit.waves.length > 1 && <WaveStrip waves={unit.waves} className="max-w-full text-xs" />}
            </span>
          )}
          <span className="flex justify-between gap-3">
            <span>{heldUp && `${story.when === "now" ? "Holds up" : "At risk:"} ${heldUp}`}</span>
            {story.since !== undefined && <Age inControl since={story.since} />}
          </span>
        </span>
      </span>
      <Icon name="next" className="self-center text-muted transition-transform group-hover:translate-x-0.5" />
    </PageLink>
  );
}

export function CauseList({ stories, units }: { stories: Story<string>[]; units: UnitSummary<string>[] }) {
  return (
    <div className="panel overflow-hidden">
      <Paged items={stories} size={5}>
        {(shown) => (
          <ol className="divide-y divide-line">
            {shown.map((story) => (
              <li key={story.id}>
                <Cause story={story} unit={units.find(({ id }) => id === story.unit)} />
              </li>
            ))}
          </ol>
        )}
      </Paged>
    </div>
  );
}
