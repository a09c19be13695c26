import type { ReactNode } from "react";
import type { EstateView } from "@/lib/view/views";
import { figure } from "@/lib/view/words";
import { unitMark } from "@/lib/present/layout/unit-mark";
import { groupBy } from "@/lib/base/collections";
import { useLiveEstate } from "@/components/data/live-estate";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { StateIcon } from "@/components/marks/state-mark";
import { estateHeadline } from "./estate-headline";

/** The answer for the whole estate, and its units by state, each of which filters the page. */
export function HeadlineBanner({ estate, children }: { estate: EstateView; children: ReactNode }) {
  const { mark, detail } = estateHeadline(estate, useLiveEstate().freshness?.stale ?? false);
  const chosen = useAddress().parameters.state;
  const states = [...groupBy(estate.units.map(unitMark), ({ word }) => word).values()];
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-10 gap-y-4">
      <div className="flex items-center gap-4">
        <span
          data-tone={mark.tone}
          className="grid size-13 shrink-0 place-items-center rounded-2xl border border-tint bg-wash text-2xl"
        >
          <StateIcon mark={mark} />
        </span>
        <div aria-live="polite">
          <h1 className="text-xl font-semibold tracking-tight sm:text-2xl">{mark.word}</h1>
          <p className="text-muted">
            {detail}
            {children}
          </p>
        </div>
      </div>
      <div
        role="group"
        aria-label="Units by state"
        className="flex min-w-72 flex-col gap-1.5 max-md:w-full max-md:min-w-0"
      >
        <div aria-hidden className="flex h-2 gap-0.5 overflow-hidden rounded-full">
          {states.map((marks) => (
            <span
              key={marks[0].word}
              data-tone={marks[0].tone}
              className="min-w-1.5 bg-glow data-[tone=idle]:bg-line-strong data-[tone=ok]:bg-glow/45 data-[tone=unknown]:bg-glow/45"
              style={{ flexGrow: marks.length }}
            />
          ))}
        </div>
        <div className="-mx-1.5 flex flex-wrap sm:-mx-2">
          {states.map(({ 0: state, length }) => (
            <button
              key={state.word}
              type="button"
              aria-pressed={chosen === state.word}
              onClick={() => changeAddress({ state: chosen === state.word ? undefined : state.word })}
              className="flex h-7 items-center gap-1 rounded-md px-1.5 sm:gap-1.5 sm:px-2 text-xs text-muted hover:bg-sunken aria-pressed:bg-sunken aria-pressed:ring aria-pressed:ring-line-strong"
            >
              <StateIcon mark={state} /> <span className="font-semibold text-ink tabular-nums">{figure(length)}</span>{" "}
              {state.word}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}
