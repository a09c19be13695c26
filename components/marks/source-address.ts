import type { Source } from "@/lib/model/ref";
import type { UnitRepository } from "@/lib/model/unit";
import { homeOf, lineAddress, looksLikeGit } from "./git-hosts";

/** Flux writes a revision as `main@sha1:…`. A digest or a chart's version is no commit. */
const commitIn = (revision = "") => /(?:^|sha1:)([0-9a-f]{40})$|^([0-9a-f]{64})$/.exec(revision)?.slice(1).join("");

/** The line on its Git host. The first of `repositories` that holds the file gives the commit. */
export function sourceAddress(source: Source, repositories: readonly (UnitRepository | undefined)[]) {
  const own = homeOf(source.repository);
  const holds = (repository: UnitRepository | undefined) =>
    source.repository ? own && homeOf(repository?.url) === own : repository?.isWorkingFolder && homeOf(repository.url);
  const known = repositories.find((repository) => repository?.revision && holds(repository));
  const commit = commitIn(known?.revision);
  const home = source.repository ? (commit ?? looksLikeGit(source.repository)) && own : homeOf(known?.url);
  if (!home || !source.file) return undefined;
  return lineAddress(home, {
    file: source.file.split("/").map(encodeURIComponent).join("/"),
    line: source.line,
    commit,
  });
}
