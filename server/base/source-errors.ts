import type { Source } from "@/lib/model/ref";

/** A source is not at hand. It becomes an UnreadPart. */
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

/** A source is at hand, and broken. It becomes a RenderFailure. */
export class Broken extends Error {
  constructor(
    message: string,
    readonly source?: Source,
  ) {
    super(message);
  }
}

/** For a search of the repository, which must not fail on a file that no unit may ever read. */
export function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Broken) return undefined;
    throw error;
  }
}
