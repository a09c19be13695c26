import type { EstateView } from "@/lib/api/views";
import { figure } from "@/lib/layout/words";
import { unitMark } from "@/lib/layout/unit-mark";
import { groupBy } from "@/lib/model/collections";
import { useLiveEstate } from "../data/live-estate";
import { changeAddress, useAddress } from "../data/use-address";
import { StateIcon } from "../marks/state-mark";
import { estateVerdict } from "./estate-verdict";

/** The answer for the whole estate, and its units by state, each of which filters the page. */
export function VerdictBanner({ estate }: { estate: EstateView }) {
  const { mark, detail } = estateVerdict(estate, useLiveEstate().freshness?.stale ?? false);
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
          <p className="text-muted">{detail}</p>
        </div>
      </div>
      <div role="group" aria-label="Units by state" className="flex min-w-72 flex-col gap-1.5 max-md:w-full">
        <div aria-hidden className="flex h-2 gap-0.5 overflow-hidden rounded-full">
          {states.map((marks) => (
            <span
              key={marks[0].word}
              data-tone={marks[0].tone}
              className="min-w-1.5 bg-glow data-[tone=idle]:bg-line-strong"
              style={{ flexGrow: marks.length }}
            />
          ))}
        </div>
        <div className="-mx-2 flex flex-wrap">
          {states.map(({ 0: state, length }) => (
            <button
              key={state.word}
              type="button"
              aria-pressed={chosen === state.word}
              onClick={() => changeAddress({ state: chosen === state.word ? undefined : state.word })}
              className="flex h-7 items-center gap-1.5 rounded-md px-2 text-xs text-muted hover:bg-sunken aria-pressed:bg-sunken aria-pressed:ring aria-pressed:ring-line-strong"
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
