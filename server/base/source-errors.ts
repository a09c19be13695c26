import type { Source } from "@/lib/model/ref";

/** A source is not at hand. Rendering reports it as an UnreadPart. */
export class Unavailable extends Error {
  constructor(
    reason: string,
    readonly hint?: string,
  ) {
    super(reason);
  }
}

export class MissingProgram extends Unavailable {
  constructor(readonly program: string) {
    super(`${program} is not installed, or not on PATH.`, `Install ${program}.`);
  }
}

/** A source is at hand, and broken. Rendering reports it as a RenderFailure. */
export class Broken extends Error {
  constructor(
    message: string,
    readonly source?: Source,
  ) {
    super(message);
  }
}

/** Gives undefined for a broken file, since a search of the repository must not fail on one that no unit reads. */
export function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Broken) return undefined;
    throw error;
  }
}
