import type { WallboardTile } from "@/lib/features/wallboard/views";
import { UNIT_MARKS } from "@/lib/view/marks";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { WaveTrack } from "@/components/marks/wave-strip";

const LONG_NAME = 20;

/** Sized by the text around it. `roomy` has the height for more of each sentence. */
export function Tile({ tile, roomy }: { tile: WallboardTile; roomy: boolean }) {
  const mark = UNIT_MARKS[tile.state];
  return (
    <li
      data-tone={mark.tone}
      className="flex min-h-0 min-w-0 flex-col overflow-hidden rounded-[0.8rem] border-l-[0.4rem] border-glow bg-surface px-[0.85em] pt-[0.4em] pb-[0.65em] shadow-[0_0_0_0.05rem_var(--line)]"
    >
      <div className="flex items-baseline justify-between gap-[0.7em] leading-[1.9em]">
        <h2
          className={`truncate font-bold tracking-tight ${tile.name.length > LONG_NAME ? "text-[1.1em]" : "text-[1.5em]"}`}
        >
          {tile.name}
        </h2>
        <p className="text-[1.2em] font-semibold">{tile.since !== undefined && <Age since={tile.since} />}</p>
      </div>
      <div className="flex items-baseline justify-between gap-[0.7em] leading-[1.4em]">
        <p className="flex shrink-0 items-center gap-[0.35em] font-semibold text-tone">
          <StateIcon mark={mark} labelled className="text-[0.9em]" /> {tile.status}
        </p>
        <p className="truncate text-[0.8em] text-muted">{tile.place}</p>
      </div>
      <div className="mt-[0.2em] min-h-0 flex-1 overflow-hidden leading-[1.25] wrap-anywhere">
        <p className={`text-[0.88em] ${roomy ? "line-clamp-3" : "line-clamp-2"}`}>
          <Prose>{tile.cause}</Prose>
        </p>
        <p className={`mt-[0.25em] text-[0.76em] text-muted ${roomy ? "line-clamp-2" : "line-clamp-1"}`}>
          <Prose>{tile.rootCause ?? ""}</Prose>
        </p>
      </div>
      <WaveTrack waves={tile.waves} />
    </li>
  );
}
