import { readFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll, initRepository, runGit, writeFiles } from "../git/repository";
import { scratchFolder } from "../render/repository";
import { REMOTE } from "../builders/manifests";

/** A Git repository with these files in one commit. It is removed when the test ends. */
export function repository(files) {
  const folder = initRepository(scratchFolder(), REMOTE);
  const write = (changed) => writeFiles(folder, changed);
  const commit = (changed) => commitAll(write(changed));
  commit(files);
  return {
    folder,
    write,
    commit,
    git: (args, input = "") => runGit(folder, args, input),
    read: (file) => readFileSync(join(folder, file), "utf8"),
  };
}
