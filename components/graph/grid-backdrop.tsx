import { gateMark } from "@/lib/view/marks";
import type { Layout } from "@/lib/present/layout/scene";

/** How far the red of a wave that ran ahead reaches past its cards. */
export const GLOW_MARGIN = 10;

/** Lanes, gates and the wave that ran ahead, behind the cards. */
export function GridBackdrop({ layout: { lanes, columns, gates, width, height } }: { layout: Layout }) {
  return (
    <div aria-hidden className="absolute inset-0">
      {lanes.map((lane) => (
        <div key={lane.id} className="panel absolute inset-x-0" style={{ top: lane.y, height: lane.height }}>
          <span className="sticky left-0 inline-block px-2.5 pt-1 align-top text-2xs font-semibold text-muted">
            {lane.title}
          </span>
        </div>
      ))}
      {columns
        .filter(({ ranAhead }) => ranAhead)
        .map(({ id, x, y, width, height }) => (
          <div
            key={id}
            data-tone="bad"
            className="absolute rounded-xl border border-tone/20 bg-tone/7"
            style={{ left: x - GLOW_MARGIN, top: y, width: width + 2 * GLOW_MARGIN, height }}
          />
        ))}
      <svg width={width} height={height} className="absolute">
        {gates.map(({ column, gate, line: [from, to] }) => (
          <path
            key={column.id}
            d={`M${from.x} ${from.y}L${to.x} ${to.y}`}
            data-tone={gateMark(gate).tone}
            // Wider, paler and longer than the dashes of an arrow, so that a gate is not taken for one.
            strokeWidth={4}
            strokeDasharray={gate.verdict === "holds" ? undefined : "14 10"}
            className={
              gate.leakingNow ? "stroke-tone/60" : gate.verdict === "leaks" ? "stroke-glow/35" : "stroke-glow/25"
            }
          />
        ))}
      </svg>
    </div>
  );
}
