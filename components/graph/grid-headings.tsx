import { gateMark } from "@/lib/view/marks";
import { gateX, GRID, type Column } from "@/lib/present/layout/scene";
import type { Size } from "@/components/data/use-size";
import { StateMark } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";
import { GLOW_MARGIN, type GridProps } from "./grid-backdrop";

/** An edge fades once this many pixels lie beyond it. */
const HIDDEN_FROM = 8;

function Heading({ column: { x, width, title, name, mark, note, ranAhead } }: { column: Column }) {
  return (
    <div
      data-tone={mark?.tone}
      data-ran-ahead={ranAhead || undefined}
      className={`absolute inset-y-0 flex flex-col justify-center rounded-t-xl border-x border-t ${ranAhead ? "border-tone/20 bg-tone/7" : "border-transparent"}`}
      style={{ left: x - GLOW_MARGIN, width: width + 2 * GLOW_MARGIN, paddingInline: GLOW_MARGIN }}
    >
      <p className="truncate text-base font-semibold tracking-tight">
        {title} {name && <span className="font-normal text-muted">{name}</span>}
      </p>
      <p className="flex gap-1 text-sm whitespace-nowrap text-muted">
        {mark && <StateMark mark={mark} className="shrink-0 font-medium" />}
        {note && <span className="truncate">{mark ? `· ${note}` : note}</span>}
      </p>
    </div>
  );
}

/** The names of waves and lanes, which stay in view while the picture is panned. It fades where there is more. */
export function GridHeadings({
  scene,
  viewport: { x, y, zoom },
  frame,
  onGate,
}: GridProps & { frame: Size; onGate?: (column: Column) => void }) {
  return (
    <div className="pointer-events-none absolute inset-0 z-10">
      {scene.lanes.map((lane) => (
        <div
          key={lane.id}
          className="absolute left-0 grid place-items-center rounded-l-xl border border-line bg-sunken"
          style={{ top: lane.y * zoom + y, height: lane.height * zoom, width: 30 * zoom }}
        >
          <span
            className="rotate-180 font-semibold whitespace-nowrap text-muted [writing-mode:vertical-rl]"
            style={{ fontSize: 11.5 * zoom, lineHeight: 1 }}
          >
            {lane.title}
          </span>
        </div>
      ))}
      {scene.width * zoom + x > frame.width + HIDDEN_FROM && (
        <div className="absolute inset-y-0 right-0 z-10 w-10 bg-linear-to-l from-(--backdrop)" />
      )}
      {scene.height * zoom + y > frame.height + HIDDEN_FROM && (
        <div className="absolute inset-x-0 bottom-0 h-8 bg-linear-to-t from-(--backdrop)" />
      )}
      <div className="absolute inset-x-0 top-0 bg-(--backdrop)" style={{ height: GRID.header * zoom }}>
        <div
          className="relative origin-top-left"
          style={{ height: GRID.header, transform: `translateX(${x}px) scale(${zoom})` }}
        >
          {scene.columns.map((column) => (
            <Heading key={column.id} column={column} />
          ))}
          {scene.columns.map(
            (column) =>
              column.gate && (
                <div
                  key={column.id}
                  data-tone={gateMark(column.gate).tone}
                  className="absolute bottom-0 -translate-x-1/2 translate-y-1/2"
                  style={{ left: gateX(column), maxWidth: GRID.gateLabel }}
                >
                  <Tooltip text={column.gate.why}>
                    <button
                      type="button"
                      tabIndex={-1}

                      aria-label={`The gate after ${column.title} ${gateMark(column.gate).word}`}
                      onClick={() => onGate?.(column)}
                      className="pointer-events-auto flex h-6 items-center rounded-full border border-glow/70 bg-wash px-1.5 text-xs font-semibold hover:border-tone"
                    >
                      <StateMark mark={gateMark(column.gate)} />
                    </button>
                  </Tooltip>
                </div>
              ),
          )}
        </div>
      </div>
    </div>
  );
}
