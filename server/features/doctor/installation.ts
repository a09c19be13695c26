import { accessSync, constants, existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import satisfies from "semver/functions/satisfies";
import { engines } from "@/package.json";
import type { SourceOptions } from "@/server/engine/options";
import { packageFile } from "@/server/base/package-file";
import { defaultHistoryFile } from "../history/open-history";
import { defaultCacheFolder } from "@/server/base/disk-store";
import type { Diagnosis } from "./diagnosis";

function node(): Diagnosis {
  const { node: version } = process.versions;
  if (satisfies(version, engines.node)) return { state: "ok", subject: "node", found: version };
  const found = `${version}, but Wavegate needs ${engines.node}.`;
  return { state: "missing", subject: "node", found, remedy: "Get it from https://nodejs.org/" };
}

function dashboard(): Diagnosis {
  if (existsSync(packageFile("web/next.config.mjs"))) return { state: "ok", subject: "dashboard", found: "Built." };
  const found = "Not built, so `serve` and `demo` cannot start.";
  return { state: "note", subject: "dashboard", found, remedy: "Run `npm run build` in the checkout." };
}

/** Without writing anything: a folder that is not there yet can be made if its nearest parent can be written. */
function isWritable(folder: string): boolean {
  if (!existsSync(folder)) return folder !== dirname(folder) && isWritable(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

function folder(subject: string, path: string, variable: string, loss: string): Diagnosis {
  if (isWritable(path)) return { state: "ok", subject, found: path };
  const remedy = `Set ${variable} to a folder that you may write.`;
  return { state: "missing", subject, found: `${path} cannot be written, so ${loss}.`, remedy };
}

async function history(options: SourceOptions): Promise<Diagnosis> {
  const hasSqlite = await import("libsql").then(Boolean, () => false);
  if (hasSqlite)
    return folder("history", dirname(defaultHistoryFile(options, "")), "WAVEGATE_STATE_DIR", "nothing is recorded");
  return {
    state: "note",
    subject: "history",
    found: `SQLite (the libsql package) does not load on ${process.platform} ${process.arch}, so there is no timeline.`,
    remedy: "Install Wavegate again on this machine, without --omit=optional.",
  };
}

export async function examineInstallation(options: SourceOptions): Promise<Diagnosis[]> {
  return [
    node(),
    dashboard(),
    await history(options),
    folder("cache", options.cacheDir ?? defaultCacheFolder(), "WAVEGATE_CACHE_DIR", "nothing can be fetched"),
    folder("temporary", tmpdir(), "TMPDIR", "helm and kustomize cannot be run"),
  ];
}
