import type { Parsed } from "@/lib/kube/manifests";
import type { UnreadPart } from "@/lib/model/rendering";
import { Broken, MissingProgram, Unavailable } from "@/server/base/source-errors";

/** What a source renders to. Renders share it, so it is never mutated. */
export interface Contents extends Omit<Parsed, "repeatedKey"> {
  unread: UnreadPart[];
  /** The kustomizations and charts of the working folder that went into it. They are not roots. */
  folders?: string[];
  /** The APIs that its charts ask the cluster about. */
  probedApis?: string[];
  /** What was taken for granted in order to read it. */
  assumptions?: string[];
}

export function joinContents(parts: readonly Partial<Contents>[]): Contents {
  const all: Required<Contents> = {
    manifests: [],
    unread: [],
    failures: [],
    clusters: [],
    folders: [],
    probedApis: [],
    assumptions: [],
  };
  for (const part of parts) {
    append(all.manifests, part.manifests);
    append(all.unread, part.unread);
    append(all.failures, part.failures);
    append(all.clusters, part.clusters);
    append(all.folders, part.folders);
    append(all.probedApis, part.probedApis);
    append(all.assumptions, part.assumptions);
  }
  return all;
}

/** A loop is several times as fast as `flatMap`, and every manifest passes through here. */
function append<T>(list: T[], items: readonly T[] | undefined): void {
  if (items) for (const item of items) list.push(item);
}

export type PartName = Omit<UnreadPart, "reason">;

/** Describes an Unavailable error as `part`, and throws any other again. */
export function unreadPart(error: unknown, part: PartName): UnreadPart {
  if (!(error instanceof Unavailable)) throw error;
  const unread = { ...part, reason: error.message, hint: error.hint ?? part.hint };
  return error instanceof MissingProgram ? { ...unread, missingProgram: error.program } : unread;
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
