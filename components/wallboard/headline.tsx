import type { WallboardView } from "@/lib/features/wallboard/views";
import type { BoardHeadline } from "@/lib/features/wallboard/wallboard";
import { HEADLINE_MARKS, markOf, type Mark } from "@/lib/view/marks";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { Mosaic, Tally } from "./summary";

const FEW_UNITS = 30;

const onGlow = ({ tone }: Mark) => (tone === "warn" ? "text-black!" : "text-surface!");

/** The headline above the causes. */
export function HeadlineBand({ headline }: { headline: BoardHeadline }) {
  const mark = HEADLINE_MARKS[headline.tone];
  return (
    <div data-tone={mark.tone} className="flex items-center gap-[0.8rem]">
      <span className="grid size-[2.8rem] shrink-0 place-items-center rounded-[0.7rem] bg-glow text-[1.6rem]">
        <StateIcon mark={mark} className={onGlow(mark)} />
      </span>
      <div className="flex min-w-0 flex-wrap items-baseline gap-x-[1rem]">
        <h1 className="text-[1.5rem] leading-[1.1] font-bold tracking-tight text-tone sm:text-[2.4rem]">
          {headline.title}
        </h1>
        {headline.detail && <p className="font-semibold text-muted sm:text-[1.5rem]">{headline.detail}</p>}
      </div>
    </div>
  );
}

/** The headline that fills the screen when there is no tile. */
export function HeadlineScreen({ headline, counts }: { headline: BoardHeadline } & Partial<WallboardView>) {
  const mark = HEADLINE_MARKS[headline.tone];
  const isAlarm = headline.tone === "error" || headline.tone === "warning";
  const units = counts ? Object.values(counts).reduce((sum, count) => sum + count) : 0;
  const hasUnits = counts && units > 0;
  return (
    <div
      data-tone={mark.tone}
      className="flex min-h-0 flex-1 flex-col items-center justify-center gap-[1.6rem] text-center"
    >
      <span
        className={`grid size-[7.5rem] shrink-0 place-items-center rounded-full text-[4rem] ${isAlarm ? "bg-glow" : "bg-glow/15"}`}
      >
        <StateIcon mark={mark} className={isAlarm ? onGlow(mark) : ""} />
      </span>
      <div>
        <h1
          className={`text-[2.2rem] sm:text-[4rem] leading-[1.1] font-bold tracking-tight text-balance ${isAlarm ? "text-tone" : ""}`}
        >
          {headline.title}
        </h1>
        {headline.detail && (
          <p className="mt-[0.5rem] max-w-[60rem] sm:text-[1.5rem] text-balance text-muted">
            <Prose>{headline.detail}</Prose>
          </p>
        )}
      </div>
      {hasUnits && (
        <Mosaic
          counts={counts}
          className={`max-w-[58rem] ${units > FEW_UNITS ? "h-[11rem] portrait:h-[24rem]" : "h-[4rem]"}`}
        />
      )}
      {hasUnits && <Tally counts={counts} className="justify-center sm:text-[1.5rem]" />}
    </div>
  );
}

/** Why the board, or a part of it, is old. Stripes are used for nothing else. */
export function StaleBand({ source: { state, warning, since } }: Pick<WallboardView, "source">) {
  const isStale = state === "stale";
  return (
    <div role="alert" data-tone="warn" className="bg-[#f5b82e] text-[#171c26]">
      <p
        className={`flex flex-wrap items-center justify-center gap-x-[0.6em] px-[1.6rem] py-[0.35em] ${isStale ? "sm:text-[1.9rem]" : "text-[1.1rem]"}`}
      >
        <StateIcon mark={markOf("warn", "stale", "cross")} className="text-inherit!" />
        <strong className="font-bold">
          {isStale ? "Stale" : "Partly stale"}
          {since !== undefined && (
            <>
              {" for "}
              <Age since={since} />
            </>
          )}
          .
        </strong>{" "}
        {warning}
      </p>
      {isStale && (
        <div className="h-[0.7rem] bg-[repeating-linear-gradient(135deg,#171c26_0_0.8rem,transparent_0_1.6rem)]" />
      )}
    </div>
  );
}
