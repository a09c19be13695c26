import { groupBy } from "@/lib/base/collections";
import type { WallboardCause, WallboardTile } from "@/lib/features/wallboard/views";
import { reportedWords } from "@/lib/model/names";
import { SEVERITY_MARKS } from "@/lib/view/marks";
import { CONTROLLER_NAMES, figure } from "@/lib/view/words";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { WaveTrack } from "@/components/marks/wave-strip";

const MOST_NAMES = 40;
const FEW_UNITS = 2;
const SHORT_GIST = 44;

export const clockText = (time: number) => new Date(time).toLocaleTimeString("en-GB");

const saidOf = ({ controller, reported }: WallboardTile) =>
  reported ? `${CONTROLLER_NAMES[controller]}: ${reportedWords(reported)}` : "";

/** Namesakes are told apart by their place, or else by their kind and namespace. */
function distinction(tile: WallboardTile, tiles: WallboardTile[]): string {
  const twins = tiles.filter((other) => other !== tile && other.name === tile.name);
  const [kind = "", namespace = ""] = tile.id.split("/");
  if (twins.every(({ place }) => place !== tile.place)) return twins.length > 0 || tiles.length === 1 ? tile.place : "";
  return twins.some(({ id }) => id.startsWith(`${kind}/`)) ? namespace : kind;
}

/** The units that stand alike, with what Wavegate and their controller say of them. */
function Units({
  tiles,
  all,
  isRoomy,
}: {
  tiles: [WallboardTile, ...WallboardTile[]];
  all: WallboardTile[];
  isRoomy: boolean;
}) {
  const [first] = tiles;
  const named = tiles.filter((tile) => all.includes(tile));
  return (
    <div>
      <div className="flex flex-wrap items-baseline gap-x-[0.35em] gap-y-[0.25em]">
        <ul aria-label={first.status} className="contents">
          {named.map((tile) => (
            <li key={tile.id} className="rounded-[0.35em] bg-sunken px-[0.4em] font-semibold">
              {tile.name}
              <span className="ml-[0.4em] text-[0.8em] font-normal text-muted empty:hidden">
                {distinction(tile, all)}
              </span>
            </li>
          ))}
        </ul>
        {named.length < tiles.length && <span>and {figure(tiles.length - named.length)} more</span>}
        <p className="text-[0.85em] text-muted">
          <span className="font-semibold text-tone">{first.status}</span>
          {first.reported && ` · ${saidOf(first)}`}
          {first.lastSeenAt !== undefined && ` · last seen at ${clockText(first.lastSeenAt)}`}
        </p>
      </div>
      {isRoomy && tiles.length === 1 && first.waves.length > 1 && first.waves.some(({ state }) => state !== "done") && (
        <div className="mt-[0.4em]">
          <WaveTrack waves={first.waves} />
        </div>
      )}
    </div>
  );
}

interface CauseCardProps {
  cause: WallboardCause;
  tiles: WallboardTile[];
  isRoomy: boolean;
}

/** Sized by the text around it. Nothing in it is ever cut off. */
export function CauseCard({ cause, tiles, isRoomy }: CauseCardProps) {
  const mark = SEVERITY_MARKS[cause.severity];
  const alike = groupBy(tiles, (tile) => `${tile.status} ${saidOf(tile)} ${tile.lastSeenAt}`);
  const named = tiles.slice(0, MOST_NAMES);
  return (
    <li
      data-tone={mark.tone}
      data-stale={tiles.length > 0 && tiles.every(({ lastSeenAt }) => lastSeenAt !== undefined)}
      className="flex min-w-0 flex-wrap content-center items-center gap-x-[1.2em] gap-y-[0.4em] rounded-[0.7rem] border border-l-[0.4rem] border-line border-l-glow bg-surface px-[0.8em] py-[0.4em] leading-[1.3] wrap-anywhere"
    >
      <div className="min-w-0 flex-[5_1_20em]">
        <p className="float-right mt-[0.35em] ml-[0.7em] font-semibold">
          {cause.since !== undefined && <Age since={cause.since} />}
        </p>
        <h2
          className={`leading-[1.15] font-bold tracking-tight ${cause.gist.length > SHORT_GIST ? "text-[1.3em]" : "text-[1.6em]"}`}
        >
          <StateIcon mark={mark} labelled className="mr-[0.35em] inline align-baseline text-[0.75em]" />
          <Prose>{cause.gist}</Prose>
        </h2>
        <p className="mt-[0.2em] text-[0.85em] text-muted empty:hidden">
          {cause.object && <span className="font-semibold text-ink">{cause.object}</span>}
          {cause.object && cause.context && " · "}
          {cause.context && <Prose>{cause.context}</Prose>}
        </p>
      </div>
      <div className="flex min-w-0 flex-[6_1_18em] flex-col gap-[0.35em] empty:hidden">
        {[...alike].map(([key, group]) => (
          <Units key={key} tiles={group} all={named} isRoomy={isRoomy && tiles.length <= FEW_UNITS} />
        ))}
      </div>
    </li>
  );
}
