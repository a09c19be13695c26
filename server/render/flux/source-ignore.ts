import ignore, { type Ignore } from "ignore";
import { memoize } from "@/lib/model/collections";
import { childPath, parentPath, Tree, type EntryType } from "../sources/tree";

const IGNORE_FILE = ".sourceignore";
const ALWAYS = [".git/", ".gitignore", ".gitmodules", ".gitattributes"];
const UNLESS_ANY_PATTERN = (
  "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml " +
  ".drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml"
).split(" ");

interface Rule {
  /** The folder whose file holds it, with its slash. */
  prefix: string;
  matcher: Ignore;
  includes: boolean;
}

function rulesIn(text: string, folder: string): Rule[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("#"));
  return lines.map((line) => ({
    prefix: childPath(folder, ""),
    includes: line.startsWith("!"),
    matcher: ignore({ ignoreCase: false, allowRelativePaths: true }).add(line.replace(/^!/, "")),
  }));
}

/**
 * A repository as source-controller packs it. Unlike Git, it tests each file by itself and the last rule that
 * matches wins, so `/*` followed by `!/clusters/prod` keeps that folder.
 */
export function withoutIgnored(tree: Tree, specIgnore = ""): Tree {
  const own = rulesIn(specIgnore, "");
  const rulesFor: (folder: string) => Rule[] = memoize((folder: string) => [
    ...(folder ? rulesFor(parentPath(folder)) : []),
    ...rulesIn(tree.text(childPath(folder, IGNORE_FILE)) ?? "", folder),
  ]);
  const always = rulesIn(ALWAYS.join("\n"), "");
  const defaults = rulesIn([...ALWAYS, ...UNLESS_ANY_PATTERN].join("\n"), "");
  const entries = (folder: string) => {
    const written = [...rulesFor(folder), ...own];
    const rules = written.length > 0 ? [...always, ...written] : defaults;
    const isKept = ([name, type]: [string, EntryType]) => {
      const path = childPath(folder, name);
      // The defaults re-include nothing, so a folder that they match can be dropped whole.
      if (type === "folder" && written.length > 0) return true;
      const tested = type === "folder" ? `${path}/` : path;
      return rules.findLast(({ prefix, matcher }) => matcher.ignores(tested.slice(prefix.length)))?.includes ?? true;
    };
    return new Map(tree.list(folder).filter(isKept));
  };
  const { storage } = tree;
  const filtered = new Tree(
    { entries, bytes: (file) => storage.bytes(file), linkTarget: (link) => storage.linkTarget(link) },
    tree.origin,
  );
  return Object.assign(filtered, { source: (file: string) => tree.source(file) });
}
