import { lstatSync, readdirSync, statSync, watch, type FSWatcher } from "node:fs";
import { basename, dirname, join, sep } from "node:path";

const SKIPPED = new Set([".git", "node_modules"]);

export interface WatchedFiles {
  /** Absolute paths of files, and of folders with all that is in them. */
  paths: readonly string[];
  /** A folder that Wavegate itself writes to. */
  except?: string;
  onChange(): void;
  onTrouble(error: Error): void;
}

/**
 * Takes one watch for each folder. Node's recursive watch on Linux, like chokidar, takes one for each file, which a
 * large repository exhausts. Returns the way to stop.
 */
export function watchFiles({ paths, except, onChange, onTrouble }: WatchedFiles): () => void {
  const watchers = new Map<string, FSWatcher>();

  function add(key: string, folder: string, onEvent: (name: string, isRename: boolean) => void) {
    const watcher = watch(folder, (event, name) => attempt(() => onEvent(name ?? "", event === "rename")));
    watchers.set(key, watcher.on("error", onTrouble));
  }

  function attempt(step: () => void) {
    try {
      step();
    } catch (error) {
      // What vanished needs no watch, and the renderer reports what it cannot read.
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? ""))
        onTrouble(error as Error);
    }
  }

  function forget(folder: string) {
    for (const [path, watcher] of watchers) {
      if (path !== folder && !path.startsWith(folder + sep)) continue;
      watcher.close();
      watchers.delete(path);
    }
  }

  function addFolder(folder: string) {
    if (watchers.has(folder) || folder === except) return;
    add(folder, folder, (name, isRename) => {
      const path = join(folder, name);
      if (SKIPPED.has(name) || path === except) return;
      onChange();
      if (!isRename || !name) return;
      if (watchers.has(path)) forget(path);
      if (lstatSync(path).isDirectory()) addFolder(path);
    });
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory() && !SKIPPED.has(entry.name)) attempt(() => addFolder(join(folder, entry.name)));
  }

  for (const path of new Set(paths))
    attempt(() => {
      if (!statSync(path).isDirectory())
        // Editors save by replacing the file, which would end a watch on the file itself.
        return add(path, dirname(path), (name) => name === basename(path) && onChange());
      addFolder(path);
      // A commit changes the revision that is shown, and no file.
      const log = join(path, ".git", "logs");
      add(log, log, onChange);
    });

  return () => watchers.forEach((watcher) => watcher.close());
}
