import type { Viewport } from "@xyflow/react";
import { gateMark } from "@/lib/view/marks";
import { gateX, type Scene } from "@/lib/present/layout/scene";

export interface GridProps {
  scene: Scene;
  viewport: Viewport;
}

/** How far the red of a wave that ran ahead reaches past its cards. */
export const GLOW_MARGIN = 16;
/** Wider and longer than the dashes of an arrow, so that a gate is not taken for one. */
const BROKEN_BAR = "bg-[repeating-linear-gradient(currentColor_0_14px,transparent_0_24px)]";

/** Lanes, gates and the wave that ran ahead, behind the cards. */
export function GridBackdrop({ scene, viewport: { x, y, zoom } }: GridProps) {
  const height = scene.height * zoom + y;
  return (
    <div aria-hidden className="absolute inset-0">
      {scene.lanes.map((lane) => (
        <div
          key={lane.id}
          className="panel absolute inset-x-0"
          style={{ top: lane.y * zoom + y, height: lane.height * zoom }}
        />
      ))}
      {scene.columns.map((column) => (
        <div key={column.id}>
          {column.ranAhead && (
            <div
              data-tone="bad"
              className="absolute top-0 rounded-b-xl border-x border-b border-tone/20 bg-tone/7"
              style={{
                left: (column.x - GLOW_MARGIN) * zoom + x,
                width: (column.width + 2 * GLOW_MARGIN) * zoom,
                height,
              }}
            />
          )}
          {column.gate && (
            <div
              data-tone={gateMark(column.gate).tone}
              className={`absolute top-0 w-[3px] -translate-x-1/2 ${column.gate.verdict === "holds" ? "bg-current" : BROKEN_BAR} ${column.gate.leakingNow ? "text-tone/75" : column.gate.verdict === "leaks" ? "text-glow/55" : "text-glow/35"}`}
              style={{ left: gateX(column) * zoom + x, height }}
            />
          )}
        </div>
      ))}
    </div>
  );
}
