import { dirname, resolve } from "node:path";
import { type Config, DEFAULT_CONFIG } from "@/lib/model/config";
import { readOwnFile, readUserFile } from "./read-user-file";

const CONFIG_NAMES = ["wavegate.yaml", "wavegate.yml"];

/**
 * The configuration in `file`, else in the folder's `wavegate.yaml`, else the defaults. Stand-ins become absolute
 * paths. Throws an Error that names the line of each mistake.
 */
export async function loadConfig(folder: string | undefined, file?: string): Promise<Config> {
  if (file !== undefined) {
    const text = await readUserFile(file);
    if (text === undefined) throw new Error(`The configuration file ${file} does not exist.`);
    return parse(text, file, dirname(file));
  }
  if (folder === undefined) return DEFAULT_CONFIG;
  for (const name of CONFIG_NAMES) {
    const text = readOwnFile(folder, name);
    if (text !== undefined) return parse(text, name, folder);
  }
  return DEFAULT_CONFIG;
}

async function parse(text: string, name: string, folder: string): Promise<Config> {
  // Most runs have no configuration, and need not load its parser.
  const { parseConfig } = await import("@/lib/features/config/parse-config");
  const config = parseConfig(text, name);
  const absolute = (paths: Record<string, string>) =>
    Object.fromEntries(Object.entries(paths).map(([key, path]) => [key, resolve(folder, path)]));
  return { ...config, repos: absolute(config.repos), charts: absolute(config.charts) };
}
