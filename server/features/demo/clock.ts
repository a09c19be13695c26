/** A story's time, in seconds of its present telling. */
export interface Clock {
  second: number;
  /** The time of a second of this telling. */
  at(second: number): number;
  /** The same, but only once that second has come. */
  reached(second: number): number | undefined;
}

/** The seconds at which a story changes. It starts at the lowest, and again after every loop. */
export type Cues = readonly number[];

export const DEMO_LOOP_MS = 360_000;

/** For a story whose second 0 is at `zeroAt`. */
export function loopClock(cues: Cues, zeroAt: number, now: number): Clock {
  const loops = Math.floor((now - zeroAt - Math.min(...cues) * 1000) / DEMO_LOOP_MS);
  const at = (second: number) => zeroAt + loops * DEMO_LOOP_MS + second * 1000;
  const second = Math.floor((now - at(0)) / 1000);
  return { second, at, reached: (wanted) => (second >= wanted ? at(wanted) : undefined) };
}
