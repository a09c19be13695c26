import type { WallboardView } from "@/lib/features/wallboard/views";
import { markOf, UNIT_MARKS, type Mark } from "@/lib/view/marks";
import { figure } from "@/lib/view/words";
import { arrangeCells, type Room } from "@/lib/features/wallboard/arrange";
import { StateIcon } from "@/components/marks/state-mark";
import { useRoom } from "./use-room";

type Counts = WallboardView["counts"];

const CALM_GROUPS: [keyof Counts, Mark][] = [
  ...(
    ["ready", "syncing", "deleting", "pending", "waits-for-person", "not-created", "ignored", "unknown"] as const
  ).map((state): [keyof Counts, Mark] => [state, UNIT_MARKS[state]]),
  ["silenced", markOf("idle", "silenced", "dash")],
];

const MOST_CELLS = 2_000;

const groupsOf = (counts: Counts) =>
  CALM_GROUPS.map(([group, mark]) => ({ mark, count: counts[group] })).filter(({ count }) => count > 0);

/** The units that have no tile. */
export function Tally({ counts, className = "" }: { counts: Counts; className?: string }) {
  return (
    <ul aria-label="Other units" className={`flex flex-wrap gap-x-[1.4em] leading-[1.6rem] ${className}`}>
      {groupsOf(counts).map(({ mark, count }) => (
        <li key={mark.word} className="flex items-center gap-[0.35em] text-muted">
          <StateIcon mark={mark} />
          <strong className="font-semibold text-ink tabular-nums">{figure(count)}</strong> {mark.word}
        </li>
      ))}
    </ul>
  );
}

function Cells({ counts, room }: { counts: Counts; room: Room }) {
  const groups = groupsOf(counts);
  const unitsPerCell = Math.ceil(groups.reduce((sum, { count }) => sum + count, 0) / MOST_CELLS);
  const cells = groups.flatMap(({ mark, count }) => Array<Mark>(Math.ceil(count / unitsPerCell)).fill(mark));
  const { columns, pitch } = arrangeCells(cells.length, room);
  return (
    <div
      className="absolute inset-0 grid place-content-center gap-[0.22em]"
      style={{ fontSize: `${pitch}rem`, gridTemplateColumns: `repeat(${columns}, auto)` }}
    >
      {cells.map(({ tone }, index) => (
        <span
          key={index}
          data-tone={tone}
          className={`size-[0.78em] rounded-[0.2em] ${tone === "ok" || tone === "idle" ? "bg-glow/35" : "bg-glow"}`}
        />
      ))}
    </div>
  );
}

/** A cell for each unit, so that the size of what is well can be seen. In a huge estate, a cell stands for several. */
export function Mosaic({ counts, className }: { counts: Counts; className: string }) {
  const [room, measure] = useRoom();
  return (
    <div ref={measure} aria-hidden className={`relative w-full ${className}`}>
      {room && <Cells counts={counts} room={room} />}
    </div>
  );
}
