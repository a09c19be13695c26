import type { Source } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import type { Parsed } from "@/lib/yaml/manifests";

/** What a source renders to. Shared between renders, so never mutated. */
export interface Contents extends Parsed {
  unread: UnreadPart[];
  /** The kustomizations and charts of the working folder that went into it. They are not roots. */
  folders?: string[];
  /** The APIs that its charts ask the cluster about. */
  probedApis?: string[];
}

export function joinContents(parts: readonly Partial<Contents>[]): Contents {
  return {
    manifests: parts.flatMap((part) => part.manifests ?? []),
    unread: parts.flatMap((part) => part.unread ?? []),
    failures: parts.flatMap((part) => part.failures ?? []),
    clusters: parts.flatMap((part) => part.clusters ?? []),
    folders: parts.flatMap((part) => part.folders ?? []),
    probedApis: parts.flatMap((part) => part.probedApis ?? []),
  };
}

/** A source is not at hand. It becomes an UnreadPart. */
export class Unavailable extends Error {
  constructor(
    reason: string,
    readonly hint?: string,
  ) {
    super(reason);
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

export type PartName = Omit<UnreadPart, "reason">;

/** Describes an Unavailable error as `part`, and throws any other again. */
export function unreadPart(error: unknown, part: PartName): UnreadPart {
  if (!(error instanceof Unavailable)) throw error;
  return { ...part, reason: error.message, hint: error.hint ?? part.hint };
}

/** Turns what `read` throws into contents, so that one source stops nothing else. */
export async function attempt(part: PartName, read: () => Contents | Promise<Contents>): Promise<Contents> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Broken)) return joinContents([{ unread: [unreadPart(error, part)] }]);
    return joinContents([{ failures: [{ message: error.message, source: error.source ?? part.source }] }]);
  }
}
