import type { KeyboardEvent, PointerEvent } from "react";
import { changesOf, nextChange, stepOf } from "@/lib/features/history/axis";
import type { Chart } from "@/lib/features/history/chart";
import { clamp } from "@/lib/present/layout/clamp";
import { leftOf, shareOf } from "./chart-marks";

/** The pointer lands on a change that is this near. */
const SNAP_PIXELS = 5;
const KEY_STEPS = 100;

interface ChartCursorProps {
  chart: Chart;
  label: string;
  at: number;
  text: string;
  onSeek: (at: number) => void;
}

function targetOf(key: string, chart: Chart, at: number): number | undefined {
  const step = stepOf(chart, KEY_STEPS);
  const targets: Record<string, number> = {
    ArrowLeft: at - step,
    ArrowDown: at - step,
    ArrowRight: at + step,
    ArrowUp: at + step,
    PageDown: nextChange(chart, at, -1),
    PageUp: nextChange(chart, at, 1),
    Home: chart.from,
    End: chart.to,
  };
  return targets[key];
}

/** A slider that lies over the whole plot. */
export function ChartCursor({ chart, label, at, text, onSeek }: ChartCursorProps) {
  const within = (time: number) => Math.round(clamp(time, chart.from, chart.to));

  function follow({ currentTarget, clientX }: PointerEvent<HTMLElement>) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const perPixel = (chart.to - chart.from) / width;
    const time = within(chart.from + (clientX - left) * perPixel);
    const distance = (change: number) => Math.abs(change - time);
    const [nearest] = changesOf(chart).sort((a, b) => distance(a) - distance(b));
    onSeek(time < chart.to && nearest !== undefined && distance(nearest) <= SNAP_PIXELS * perPixel ? nearest : time);
  }

  function onKeyDown(event: KeyboardEvent) {
    const target = event.altKey || event.metaKey ? undefined : targetOf(event.key, chart, within(at));
    if (target === undefined) return;
    event.preventDefault();
    onSeek(within(target));
  }

  return (
    <div
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={Math.round((chart.to - chart.from) / 1000)}
      aria-valuenow={Math.round((within(at) - chart.from) / 1000)}
      aria-valuetext={text}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        // A finger that lands here may only be scrolling the page.
        if (event.pointerType !== "touch") follow(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && follow(event)}
      onPointerUp={(event) => event.pointerType === "touch" && follow(event)}
      className="group absolute inset-y-0 right-(--right) left-(--left) cursor-ew-resize touch-pan-y outline-none select-none"
    >
      <span
        style={{ left: leftOf(chart, at) }}
        className="absolute top-0 bottom-5 -ml-px w-0.5 rounded-full bg-accent"
      />
      <span
        style={{ left: leftOf(chart, at), translate: `${-2 - shareOf(chart, at) * 96}%` }}
        className="absolute top-0 rounded-md bg-accent px-1.5 py-px text-2xs font-semibold whitespace-nowrap text-surface tabular-nums shadow-xs outline-offset-2 outline-accent group-focus-visible:outline-2"
      >
        {text}
      </span>
    </div>
  );
}
