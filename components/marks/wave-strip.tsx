import { toneRank, WAVE_MARKS } from "@/lib/layout/marks";
import type { WaveSummary } from "@/lib/model/report";
import { StateIcon } from "./state-mark";

type Wave = WaveSummary<string>;

const MOST_SEGMENTS = 9;

const rank = (wave: Wave) => toneRank(WAVE_MARKS[wave.state].tone);

/** Where there are too many, neighbours share a segment, and the worst of them shows. */
function segmentsOf(waves: readonly Wave[]): Wave[] {
  const size = Math.ceil(waves.length / MOST_SEGMENTS);
  return Array.from({ length: Math.min(waves.length, Math.ceil(waves.length / size)) }, (_, index) =>
    waves.slice(index * size, (index + 1) * size).reduce((worst, wave) => (rank(wave) < rank(worst) ? wave : worst)),
  );
}

const describe = (wave: Wave) => `${wave.label}: ${WAVE_MARKS[wave.state].word}`;

/** A unit's waves at a glance, sized by the text around it. */
export function WaveStrip({ waves, className = "" }: { waves: readonly Wave[]; className?: string }) {
  if (waves.length === 0) return null;
  const segments = segmentsOf(waves);
  return (
    <span role="img" aria-label={segments.map(describe).join("; ")} className={`inline-flex gap-[0.2em] ${className}`}>
      {segments.map((wave) => (
        <span
          key={wave.id}
          title={describe(wave)}
          data-tone={WAVE_MARKS[wave.state].tone}
          className="grid h-[1.4em] w-[2em] min-w-[1em] place-items-center rounded-[0.35em] bg-tone/15"
        >
          <StateIcon mark={WAVE_MARKS[wave.state]} className="text-[0.8em]" />
        </span>
      ))}
    </span>
  );
}
