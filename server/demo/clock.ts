/** The demo's time, in seconds from the start of the present loop. */
export interface Clock {
  second: number;
  /** The time of a second of this loop. Negative seconds lie before it. */
  at(second: number): number;
  /** The same, but only once that second has come. */
  reached(second: number): number | undefined;
}

export function clockAt(loopStartedAt: number, elapsedInLoop: number): Clock {
  const now = Math.floor(elapsedInLoop / 1000);
  const at = (second: number) => loopStartedAt + second * 1000;
  return { second: now, at, reached: (second) => (now >= second ? at(second) : undefined) };
}
