import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { WallboardView } from "@/lib/features/wallboard/views";
import { figure } from "@/lib/view/words";
import { useSize } from "@/components/data/use-size";
import { CauseCard } from "./cause-card";
import { fitCards } from "./fit-cards";
import { Tally } from "./summary";

const PAGE_MS = 10_000;
/** No screen holds more, so the rest need not be drawn. */
const MOST_ON_A_PAGE = 40;
/** Up to this many causes, there is room for a line for each unit. */
const FEW_CAUSES = 4;

/** The causes, as large as they can be drawn and in pages where they do not fit, above the other units. */
export function CausePages({ causes, tiles, counts }: Pick<WallboardView, "causes" | "tiles" | "counts">) {
  const grid = useRef<HTMLOListElement>(null);
  const [size, measure] = useSize();
  const [turnedTo, setTurnedTo] = useState(0);
  const [shown, setShown] = useState(0);
  const first = turnedTo < causes.length ? turnedTo : 0;

  useLayoutEffect(() => {
    let isCurrent = true;
    const fit = () => void (isCurrent && grid.current && setShown(fitCards(grid.current)));
    fit();
    if (document.fonts.status === "loading") void document.fonts.ready.then(fit);
    return () => void (isCurrent = false);
  }, [causes, first, size]);

  // Pages turn on their own clock, so that new data neither skips one nor holds one.
  const turn = useEffectEvent(() => setTurnedTo(first + shown < causes.length ? first + shown : 0));
  useEffect(() => {
    const timer = setInterval(() => turn(), PAGE_MS);
    return () => clearInterval(timer);
  }, []);

  const byId = new Map(tiles.map((tile) => [tile.id, tile]));
  return (
    <>
      <div ref={measure} className="relative min-h-0 flex-1">
        <ol
          ref={grid}
          aria-label="Causes"
          className="grid auto-rows-[minmax(min-content,auto)] gap-[0.45rem] max-sm:grid-cols-1 max-sm:text-[1.05rem] sm:absolute sm:inset-0 sm:overflow-hidden"
        >
          {causes.slice(first, first + MOST_ON_A_PAGE).map((cause) => (
            <CauseCard
              key={cause.id}
              cause={cause}
              tiles={cause.tiles.flatMap((id) => byId.get(id) ?? [])}
              isRoomy={causes.length <= FEW_CAUSES}
            />
          ))}
        </ol>
      </div>
      <div className="flex min-h-[1.6rem] items-center justify-between gap-[1rem] text-[1.1rem] text-muted max-sm:flex-col">
        <Tally counts={counts} />
        {shown > 0 && shown < causes.length && (
          <p className="whitespace-nowrap tabular-nums">
            Causes{" "}
            <strong className="font-semibold text-ink">
              {figure(first + 1)} to {figure(first + shown)}
            </strong>{" "}
            of {figure(causes.length)}
          </p>
        )}
      </div>
    </>
  );
}
