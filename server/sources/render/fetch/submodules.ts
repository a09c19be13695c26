import { isBelow, type Tree } from "@/server/base/files/tree";
import { Unavailable, unlessBroken } from "@/server/base/source-errors";

export const SUBMODULES_FILE = ".gitmodules";

const PATH_SETTING = /^[ \t]*path[ \t]*=(.*)$/gm;

/** The controller may fetch submodules and Wavegate does not, so what lies in one is unknown, and not missing. */
export function refuseAbsentSubmodule(tree: Tree, path: string): void {
  const settings = unlessBroken(() => tree.text(SUBMODULES_FILE)) ?? "";
  const absent = Array.from(settings.matchAll(PATH_SETTING), ([, value = ""]) => value.replaceAll('"', "").trim()).find(
    (folder) => folder !== "" && isBelow(folder, path) && tree.list(folder).length === 0,
  );
  if (absent === undefined) return;
  const { repository } = tree.origin;
  throw new Unavailable(
    `${absent} is a Git submodule, which Wavegate does not fetch.`,
    repository ? `--repo ${repository}=PATH, a clone with its submodules` : "Run git submodule update --init.",
  );
}
