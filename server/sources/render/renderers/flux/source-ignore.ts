import { memoize } from "@/lib/base/collections";
import { matchesGlob } from "@/lib/base/glob";
import { matchesPattern } from "@/lib/model/selector";
import { childPath, FilteredTree, parentPath, type EntryType, type Tree } from "@/server/base/files/tree";
import { Broken } from "@/server/base/source-errors";
import { SUBMODULES_FILE } from "@/server/sources/render/fetch/submodules";

const IGNORE_FILE = ".sourceignore";
const LONGEST_PATTERN = 1000;
const ALWAYS = [".git/", ".gitignore", ".gitmodules", ".gitattributes"];
const UNLESS_ANY_PATTERN = (
  "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml " +
  ".drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml"
).split(" ");

interface Rule {
  /** `names` lead from the root to a file or folder. */
  matches(names: readonly string[], isFolder: boolean): boolean;
  includes: boolean;
}

/** A pattern matches a path, or any folder above it. One with a slash inside is anchored at `folder`. */
function ruleOf(line: string, folder: string): Rule {
  if (line.length > LONGEST_PATTERN) throw new Broken(`A pattern to ignore has over ${LONGEST_PATTERN} characters.`);
  const written = line.replace(/^!/, "").trimEnd();
  const pattern = written.replace(/\/$/, "");
  const glob = pattern.replace(/^\//, "").replace(/[{}]/g, "\\$&");
  const start = folder ? folder.split("/").length : 0;
  const fitsName = /[?[\\]/.test(glob)
    ? (name: string) => matchesGlob(glob, name, "doublestar")
    : (name: string) => matchesPattern(glob, name);
  const matches = (names: readonly string[], isFolder: boolean) =>
    names.some((name, at) => {
      if (at < start || (at === names.length - 1 && !isFolder && written.endsWith("/"))) return false;
      return pattern.includes("/")
        ? matchesGlob(glob, names.slice(start, at + 1).join("/"), "doublestar")
        : fitsName(name);
    });
  return { matches, includes: line.startsWith("!") };
}

function rulesIn(text: string, folder: string): Rule[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith("#"));
  return lines.map((line) => ruleOf(line, folder));
}

/**
 * A repository as source-controller packs it. Unlike Git, it tests each file by itself and the last rule that
 * matches wins, so `/*` followed by `!/clusters/prod` keeps that folder.
 */
export function withoutIgnored(tree: Tree, specIgnore = "", withSubmodules = false): Tree {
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
      // The list of submodules tells what lies in one from what is missing.
      if (withSubmodules && name === SUBMODULES_FILE) return true;
      // The defaults re-include nothing, so a folder that they match can be dropped whole.
      if (type === "folder" && written.length > 0) return true;
      const names = written.length > 0 ? childPath(folder, name).split("/") : [name];
      return rules.findLast((rule) => rule.matches(names, type === "folder"))?.includes ?? true;
    };
    return new Map(tree.list(folder).filter(isKept));
  };
  return new FilteredTree(tree, entries);
}
