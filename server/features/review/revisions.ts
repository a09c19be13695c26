import type { RevisionsView } from "@/lib/features/diff/views";
import { scrub } from "@/lib/kube/redact/scrub";
import { git } from "@/server/sources/git/git";

const MAX_REFS = 200;
const MAX_COMMITS = 50;

/** The lines that Git prints; none if it fails, as in a repository with no commit. */
async function linesOf(repo: string, ...args: string[]): Promise<string[]> {
  const output = await git(args, { cwd: repo }).catch(() => "");
  return output.split("\n").filter(Boolean);
}

export async function commitOf(repo: string, revision: string): Promise<string> {
  const isPlain = /^[^-\0]/.test(revision) && !revision.includes("\0");
  const [commit] = isPlain ? await linesOf(repo, "rev-parse", "--verify", "--quiet", `${revision}^{commit}`) : [];
  if (!commit || !/^[0-9a-f]+$/.test(commit)) throw new Error(`There is no revision "${revision}".`);
  return commit;
}

/** The branches, tags and recent commits. */
export async function revisionsOf(repo: string): Promise<RevisionsView["revisions"]> {
  const format = "--format=%(refname)%00%(objectname)%00%(creatordate:unix)%00%(subject)%00%(*objectname)%00%(symref)";
  const prefixes = ["refs/heads", "refs/remotes", "refs/tags"];
  const [refs, commits] = await Promise.all([
    linesOf(repo, "for-each-ref", "--sort=-creatordate", `--count=${MAX_REFS}`, format, ...prefixes),
    linesOf(repo, "log", `--max-count=${MAX_COMMITS}`, "--no-show-signature", "--format=%h%x00%H%x00%ct%x00%s"),
  ]);
  return [...refs, ...commits].flatMap((line) => {
    const [ref = "", object = "", seconds, subject = "", tagged, aliasOf] = line.split("\0");
    if (aliasOf) return [];
    const type = ref.startsWith("refs/tags/") ? "tag" : ref.startsWith("refs/") ? "branch" : "commit";
    const name = ref.replace(/^refs\/\w+\//, "");
    return { name, type, commit: tagged || object, subject: scrub(subject), at: Number(seconds) * 1000 };
  });
}
