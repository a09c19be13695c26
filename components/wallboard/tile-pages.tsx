import { useEffect, useEffectEvent, useState } from "react";
import type { WallboardView } from "@/lib/features/wallboard/views";
import { figure } from "@/lib/view/words";
import { arrangeTiles, TILE, type Room } from "@/lib/features/wallboard/arrange";
import { Mosaic, Tally } from "./summary";
import { Tile } from "./tile";
import { useRoom } from "./use-room";

const PAGE_MS = 10_000;
/** The height, in a tile's own text size, from which it takes two more lines. */
const ROOMY_FROM = TILE.height + 2.1;
const FOOTER_HEIGHT = 1.8 + TILE.gap;
/** What the tiles must leave for the other units to get a panel. */
const PANEL_FROM = 5;

type PagesProps = Pick<WallboardView, "tiles" | "counts">;

/** Turns on its own clock, so that new data neither skips a page nor holds one. */
function usePage(pages: number): number {
  const [page, setPage] = useState(0);
  const turn = useEffectEvent(() => setPage(page + 1 < pages ? page + 1 : 0));
  useEffect(() => {
    const timer = setInterval(() => turn(), PAGE_MS);
    return () => clearInterval(timer);
  }, []);
  return page < pages ? page : 0;
}

function Page({ tiles, counts, room }: PagesProps & { room: Room }) {
  const { columns, rows, scale } = arrangeTiles(tiles.length, { ...room, height: room.height - FOOTER_HEIGHT });
  const size = columns * rows;
  const pages = Math.ceil(tiles.length / size);
  const page = usePage(pages);
  const share = (room.height - FOOTER_HEIGHT - (rows - 1) * TILE.gap) / rows;
  const height = Math.min(share, ROOMY_FROM * scale);
  const hasOthers = Object.values(counts).reduce((sum, count) => sum + count) > tiles.length;
  return (
    <div className="absolute inset-0 flex flex-col" style={{ gap: `${TILE.gap}rem` }}>
      <ol
        aria-label="Units in trouble"
        className="grid gap-[inherit]"
        style={{
          fontSize: `${scale}rem`,
          gridTemplate: `repeat(${rows}, ${height}rem) / repeat(${columns}, minmax(0, 1fr))`,
        }}
      >
        {tiles.slice(page * size, (page + 1) * size).map((tile) => (
          <Tile key={tile.id} tile={tile} roomy={share >= ROOMY_FROM * scale} />
        ))}
      </ol>
      {hasOthers && (share - height) * rows >= PANEL_FROM ? (
        <div className="flex min-h-0 flex-1 flex-col items-center justify-center gap-[1rem] rounded-[0.8rem] bg-surface/60 p-[1.2rem]">
          <Mosaic counts={counts} className="max-h-[9rem] flex-1" />
          <Tally counts={counts} className="justify-center text-[1.4rem]" />
        </div>
      ) : (
        <div className="mt-auto flex items-center justify-between text-[1.15rem] text-muted">
          <Tally counts={counts} />
          {pages > 1 && (
            <p className="whitespace-nowrap tabular-nums">
              Page <strong className="font-semibold text-ink">{figure(page + 1)}</strong> of {figure(pages)}
            </p>
          )}
        </div>
      )}
    </div>
  );
}

/** The tiles, as large as they can be drawn and in pages where they do not fit, above the other units. */
export function TilePages({ tiles, counts }: PagesProps) {
  const [room, measure] = useRoom();
  return (
    <div ref={measure} className="relative min-h-0 flex-1">
      {room && <Page tiles={tiles} counts={counts} room={room} />}
    </div>
  );
}
