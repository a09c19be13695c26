import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { listSome } from "@/lib/model/names";
import type { ClusterState } from "@/lib/model/cluster";
import { objectsIn } from "@/lib/model/kind-table";
import { textAt } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import { lostPartOfSpec } from "../cluster/definitions";
import { SNAPSHOT_FORMAT, SNAPSHOT_VERSION, storedName } from "./format";

const MOST_NAMED = 10;

/** What a snapshot lacks: a kind, or without one a whole cluster. */
export interface SnapshotGap {
  cluster: string;
  kind?: KindKey;
  reason: string;
}

function gapsOf({ id: cluster, connection, kinds }: ClusterState): SnapshotGap[] {
  if (connection.error) return [{ cluster, reason: connection.error }];
  return [...kinds].flatMap(([kind, { coverage }]) => {
    const { state, error, namespaces } = coverage;
    if (state === "not-served" || (state === "listed" && !namespaces)) return [];
    const partly = namespaces?.length ? `read only in ${listSome([...namespaces], MOST_NAMED)}` : "read only in part";
    return [{ cluster, kind, reason: state === "listed" ? partly : (error ?? state) }];
  });
}

/** The start of a JSON object whose last field is a list, left open. */
function opening(fields: object, list: string): string {
  return `${JSON.stringify(fields).slice(0, -1)},"${list}":[`;
}

/** One JSON document with an object on each line, so that it streams, diffs and greps. */
function* linesOf(clusters: readonly ClusterState[], at: number, unread: SnapshotGap[]): Generator<string> {
  const takenAt = new Date(at).toISOString();
  yield opening({ format: SNAPSHOT_FORMAT, version: SNAPSHOT_VERSION, takenAt, unread }, "clusters");
  for (const [index, { id, context, kubernetesVersion, connection, served, kinds }] of clusters.entries()) {
    const head = { id, context, kubernetesVersion, error: connection.error };
    yield `${index ? "," : ""}\n${opening({ ...head, served: served && Object.fromEntries(served) }, "kinds")}`;
    for (const [position, [kind, table]] of [...kinds].entries()) {
      const { coverage, namespaces } = table;
      const trimmed = objectsIn(table)
        .filter((object) => lostPartOfSpec(kind, object))
        .map(storedName);
      const trimmedSpecs = trimmed.length > 0 ? trimmed : undefined;
      yield `${position ? "," : ""}\n${opening({ kind, coverage, trimmedSpecs }, "objects")}`;
      for (const [place, bucket] of [...namespaces.values()].entries())
        yield (place ? "," : "") + [...bucket.values()].map((object) => `\n${JSON.stringify(object)}`).join(",");
      yield "]}";
    }
    yield "]}";
  }
  yield "]}\n";
}

/** Writes to a file, whole or not at all, or to a stream, which stays open. Gives what could not be read. */
export async function writeSnapshot(
  destination: string | Writable,
  clusters: ReadonlyMap<string, ClusterState>,
  at: number,
): Promise<SnapshotGap[]> {
  const states = [...clusters.values()];
  const gaps = states.flatMap(gapsOf);
  const lines = linesOf(states, at, gaps);
  if (typeof destination !== "string") {
    await pipeline(lines, destination, { end: false });
    return gaps;
  }
  const unfinished = `${destination}.${process.pid}.partial`;
  try {
    await pipeline(lines, createWriteStream(unfinished, { mode: 0o600 }));
    await rename(unfinished, destination);
  } catch (error) {
    await rm(unfinished, { force: true }).catch(() => undefined);
    throw new Error(`Cannot write ${destination}: ${textAt(error, "code") ?? String(error)}`, { cause: error });
  }
  return gaps;
}
