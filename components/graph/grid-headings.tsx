import { gateMark } from "@/lib/view/marks";
import type { Column, Layout } from "@/lib/present/layout/scene";
import { StateMark } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";
import { GLOW_MARGIN } from "./grid-backdrop";

interface GridHeadingsProps {
  layout: Layout;
  onGate?: (wave: string | undefined) => void;
  onUnfold: () => void;
}

const LONG_TITLE = 8.7;

function Heading({ column, onUnfold }: { column: Column; onUnfold: () => void }) {
  const { x, y, headingWidth, title, name, mark, note, ranAhead, isFold } = column;
  return (
    <div
      data-wave
      data-ran-ahead={ranAhead || undefined}
      className="absolute pt-1"
      style={{
        left: x,
        top: y,
        width: ranAhead && note ? Math.min(headingWidth, column.width + GLOW_MARGIN) : headingWidth,
      }}
    >
      <p
        className={`truncate leading-5 font-semibold tracking-tight ${title.length * LONG_TITLE > headingWidth ? "text-xs" : "text-[15px]"}`}
      >
        {title} {name && <span className="font-normal text-muted">{name}</span>}
      </p>
      <p className="flex gap-1 text-xs whitespace-nowrap text-muted">
        {mark && <StateMark mark={mark} className="shrink-0 font-medium" />}
        {isFold ? (
          <button type="button" className="link pointer-events-auto" onClick={onUnfold}>
            Open {note}
          </button>
        ) : (
          note && <span className="truncate">{mark ? `· ${note}` : note}</span>
        )}
      </p>
    </div>
  );
}

/** The names of the waves and gates. In a row, they stay in view while the picture scrolls. */
export function GridHeadings({ layout: { columns, gates, header }, onGate, onUnfold }: GridHeadingsProps) {
  return (
    <div
      className={`pointer-events-none top-0 z-10 ${header ? "sticky bg-canvas" : "relative"}`}
      style={{ height: header }}
    >
      {columns.map(
        ({ id, x, width, ranAhead }) =>
          header > 0 &&
          ranAhead && (
            <div
              key={id}
              data-tone="bad"
              className="absolute inset-y-0 rounded-t-xl border-x border-t border-tone/20 bg-tone/7"
              style={{ left: x - GLOW_MARGIN, width: width + 2 * GLOW_MARGIN }}
            />
          ),
      )}
      {columns.map((column) => (
        <Heading key={column.id} column={column} onUnfold={onUnfold} />
      ))}
      {gates.map(({ column, gate, label }) => (
        <Tooltip key={column.id} text={gate.why}>
          <button
            type="button"
            tabIndex={-1}
            data-tone={gateMark(gate).tone}
            aria-label={`The gate after ${column.title} ${gateMark(gate).word}`}
            onClick={() => onGate?.(column.gateAfter)}
            className="pointer-events-auto absolute flex h-5.5 -translate-1/2 items-center rounded-full border border-glow/70 bg-wash px-1.5 text-xs font-semibold hover:border-tone"
            style={{ left: label.x, top: label.y }}
          >
            <StateMark mark={gateMark(gate)} />
          </button>
        </Tooltip>
      ))}
    </div>
  );
}
