import { groupBy } from "@/lib/base/collections";
import type { ReportHead, UnitSummary } from "@/lib/model/report";
import { shortHashes } from "@/lib/view/words";

type Unit = UnitSummary<string>;

const listed = (revisions: (string | undefined)[]) =>
  [...new Set(revisions.flatMap((revision) => (revision ? shortHashes(revision) : [])))].join(", ");

/** What a saved picture shows, a sentence each: the revisions that were read, and those that the cluster has. */
export function revisionLines(
  units: readonly Unit[],
  { repository, live, now }: Pick<ReportHead, "repository" | "live" | "now">,
): string[] {
  const sources = [repository, ...units.map((unit) => unit.repository)].filter((source) => source?.revision);
  const read = [...groupBy(sources, (source) => source?.url ?? repository?.url)].map(([url, some]) => {
    const isModified = repository?.modified && some.includes(repository);
    return `${url ?? "Git"} at ${listed(some.map((source) => source?.revision))}${isModified ? ", with uncommitted changes" : ""}.`;
  });
  const synced = listed(units.map(({ sync }) => sync?.revision));
  const time = `${new Date(now).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const cluster = live ? [`The cluster as of ${time}${synced && `, syncing or synced to ${synced}`}.`] : [];
  return read.length > 0 || live ? [...read, ...cluster] : [`Files with no Git revision, read at ${time}.`];
}
