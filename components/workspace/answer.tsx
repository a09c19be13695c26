import { HEADLINE_MARKS } from "@/lib/view/marks";
import type { Headline } from "@/lib/model/report";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { TextTooltip } from "@/components/widgets/tooltip";

/** The one sentence that a tired person can act on. */
export function Answer({ headline }: { headline: Headline<string> }) {
  const mark = HEADLINE_MARKS[headline.tone];
  const troubled = headline.tone === "error" || headline.tone === "warning";
  return (
    <section
      aria-label="Answer"
      data-tone={mark.tone}
      className={`flex shrink-0 ${headline.detail ? "items-start" : "items-center"} gap-3 rounded-xl border px-3.5 py-2 lg:min-h-15 ${troubled ? "border-tint bg-wash" : "border-line bg-surface"}`}
    >
      <StateIcon mark={mark} labelled className="mt-0.5 text-lg" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {headline.since !== undefined && (
          <span className="float-right mt-0.5 ml-3 text-xs font-medium text-muted">
            for <Age since={headline.since} />
          </span>
        )}
        <p
          aria-live="polite"
          className={`text-[15px] leading-snug font-semibold tracking-tight ${troubled ? "text-tone" : ""}`}
        >
          <Prose>{headline.title}</Prose>
        </p>
        {headline.detail && (
          <TextTooltip text={headline.detail}>
            <p className="mt-0.5 lg:line-clamp-2">
              <Prose>{headline.detail}</Prose>
            </p>
          </TextTooltip>
        )}
      </div>
    </section>
  );
}
