import { git } from "./git";

/**
 * The commit that `head` is compared with, as a pull request does: where it left `base`. That is `base` itself if
 * it is an ancestor, or if the two share no history. A name that is no revision is left for its reader to report.
 */
export async function comparisonBase(folder: string, base: string, head = "HEAD"): Promise<string> {
  const ask = (...args: string[]) => git(args, { cwd: folder }).catch(() => "");
  const commitOf = (name: string) => ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  const [from, to] = await Promise.all([commitOf(base), commitOf(head)]);
  if (!from || !to) return base;
  const common = await ask("merge-base", from, to);
  if (common) return common === from ? base : common;
  if ((await ask("rev-parse", "--is-shallow-repository")) !== "true") return base;
  // A shallow clone hides the parents of its oldest commit, which still names them.
  const [header = ""] = (await ask("cat-file", "commit", to)).split("\n\n");
  if (header.split("\n").includes(`parent ${from}`)) return base;
  throw new Error(
    `This clone is too shallow to hold the commit where ${head} left ${base}. Fetch it with \`git fetch --unshallow\`, or check out with fetch-depth: 0.`,
  );
}
