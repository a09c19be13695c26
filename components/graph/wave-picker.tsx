import type { Viewport } from "@xyflow/react";
import { GRID, type Column } from "@/lib/present/layout/scene";
import { shortWaveName } from "@/lib/view/words";
import { StateIcon } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";

interface WavePickerProps {
  columns: Column[];
  viewport: Viewport;
  /** The width of the frame. */
  width: number;
  onPick: (column: Column) => void;
}

/** Every column of a picture that is wider than its frame. Those in view are raised. */
export function WavePicker({ columns, viewport: { x, zoom }, width, onPick }: WavePickerProps) {
  const isInView = (column: Column) =>
    (column.x + column.width - GRID.cardWidth / 2) * zoom + x > 0 && (column.x + GRID.cardWidth / 2) * zoom + x < width;
  return (
    <div
      role="group"
      aria-label="Go to a wave"
      className="flex h-8 max-w-80 items-center gap-px overflow-x-auto rounded-lg border border-line bg-sunken px-0.5 [scrollbar-width:none] max-sm:mr-auto"
    >
      {columns.map((column) => (
        <Tooltip key={column.id} text={column.title}>
          <button
            type="button"

            aria-label={`Go to ${column.title}`}
            aria-current={isInView(column) || undefined}
            onClick={() => onPick(column)}
            className="flex h-6.5 min-w-6.5 shrink-0 items-center justify-center gap-1 rounded-md px-1.5 text-xs font-medium text-muted tabular-nums -outline-offset-2 hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs"
          >
            {column.mark && column.mark.tone !== "ok" && <StateIcon mark={column.mark} className="text-[0.85em]" />}
            {shortWaveName(column.title)}
          </button>
        </Tooltip>
      ))}
    </div>
  );
}
