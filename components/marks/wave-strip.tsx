import { Fragment } from "react";
import { markOf, toneRank, WAVE_MARKS, type Mark } from "@/lib/view/marks";
import { shortWaveName, waveTitle } from "@/lib/view/words";
import type { WaveSummary } from "@/lib/model/report";
import { Tooltip } from "@/components/widgets/tooltip";
import { StateIcon } from "./state-mark";

type Wave = WaveSummary<string>;

const MOST_SEGMENTS = 9;
/** How many letters a track has room for. */
const TRACK_LETTERS = 26;

const rank = (wave: Wave) => toneRank(waveMark(wave).tone);

/** Where there are too many, neighbours share a segment, and the worst of them shows. */
function segmentsOf(waves: readonly Wave[]): Wave[] {
  const size = Math.ceil(waves.length / MOST_SEGMENTS);
  return Array.from({ length: Math.min(waves.length, Math.ceil(waves.length / size)) }, (_, index) =>
    waves.slice(index * size, (index + 1) * size).reduce((worst, wave) => (rank(wave) < rank(worst) ? wave : worst)),
  );
}

/** With no live state, all there is to say of a wave is its number and whether its gate leaks. */
function waveMark({ state, gate }: Wave): Mark {
  return state === "planned" && gate?.verdict === "leaks" ? markOf("warn", "its gate leaks") : WAVE_MARKS[state];
}

const describe = (wave: Wave) => `${wave.label}: ${waveMark(wave).word}`;

/** A unit's waves at a glance, sized by the text around it. */
export function WaveStrip({ waves, className = "" }: { waves: readonly Wave[]; className?: string }) {
  if (waves.length === 0) return null;
  const segments = segmentsOf(waves);
  return (
    <Tooltip text={segments.map(describe).join("\n")}>
      <span
        role="img"
        aria-label={segments.map(describe).join("; ")}
        className={`inline-flex gap-[0.2em] overflow-hidden ${className}`}
      >
        {segments.map((wave) =>
          wave.state === "planned" ? (
            <Fragment key={wave.id}>
              <span className="h-[1.4em] min-w-[1.5em] shrink-0 rounded-[0.35em] bg-muted/12 px-[0.35em] text-center leading-[1.4em] tabular-nums">
                <span className="text-[0.88em] font-medium">{shortWaveName(wave.label)}</span>
              </span>
              {wave.gate?.verdict === "leaks" && (
                <span data-tone="warn" className="border-l-2 border-dashed border-glow" />
              )}
            </Fragment>
          ) : (
            <span
              key={wave.id}

              data-tone={waveMark(wave).tone}
              className="grid h-[1.4em] w-[2.1em] min-w-[1em] place-content-center rounded-[0.35em] bg-glow/15"
            >
              <StateIcon mark={waveMark(wave)} className="text-[0.8em]" />
            </span>
          ),
        )}
      </span>
    </Tooltip>
  );
}

/** A unit's waves across the whole width, with their names, to be read from afar. */
export function WaveTrack({ waves }: { waves: readonly Wave[] }) {
  if (waves.length === 0) return null;
  const segments = segmentsOf(waves);
  const hasRoom = segments.map(({ label }) => label).join("").length <= TRACK_LETTERS;
  const nameOf = (wave: Wave) => (hasRoom ? waveTitle(wave) : shortWaveName(wave.label));
  return (
    <div role="img" aria-label={segments.map(describe).join("; ")} className="flex gap-[0.3em] text-[0.78em]">
      {segments.map((wave) => {
        const mark = waveMark(wave);
        return (
          <span
            key={wave.id}
            data-tone={mark.tone}
            className={`flex h-[1.9em] min-w-0 flex-auto items-center justify-center gap-[0.35em] rounded-[0.4em] px-[0.3em] font-semibold ${mark.tone === "bad" ? "bg-tone text-surface *:text-surface" : "bg-glow/18"}`}
          >
            <StateIcon mark={mark} />
            <span className="truncate">{nameOf(wave)}</span>
          </span>
        );
      })}
    </div>
  );
}
