import type { Carrier } from "@/lib/controllers/argocd/settings/clues";
import { customizationsOf, type Place, type SettingFault } from "@/lib/controllers/argocd/settings/customizations";
import { locate } from "@/lib/controllers/argocd/settings/locate";
import type { CustomCheck } from "@/lib/controllers/argocd/settings/model";
import { once } from "@/lib/base/collections";
import type { HealthCheckProblem } from "@/lib/model/health";
import { mention, say } from "@/lib/model/message";
import type { Source } from "@/lib/model/ref";
import { readOwnFile } from "../config/read-user-file";
import { unlessBroken } from "@/server/base/source-errors";
import { HealthScript, scriptIdOf } from "./health-script";
import { RecentValues } from "./recent-values";
import { faultOfScript } from "./script-faults";

export interface LoadedCheck extends CustomCheck {
  script: HealthScript;
}

export interface LoadedCarrier {
  checks: LoadedCheck[];
  keys: string[];
  problems: HealthCheckProblem[];
}

const sandbox = once(async () => (await import("./lua/sandbox")).Sandbox.start());

/** Kept across reloads, so that a script is probed once, and one that hangs stays stopped. */
const scripts = new RecentValues<HealthScript>(2000);

async function scriptOf(text: string, openLibs: boolean): Promise<HealthScript> {
  const engine = await sandbox();
  return scripts.keep(scriptIdOf(text, openLibs), () => new HealthScript(engine, text, openLibs));
}

/** The text is read only to find line numbers, so a file that cannot be read costs nothing else. */
function textOf(source: Source | undefined, folder: string | undefined): string {
  if (!source || source.repository || !folder) return "";
  return unlessBroken(() => readOwnFile(folder, source.file)) ?? "";
}

async function load({ ref, form, source, data }: Carrier, folder?: string): Promise<LoadedCarrier> {
  const { scripts: settings, keys, faults } = customizationsOf(data, form);
  const fileText = settings.length + faults.length > 0 ? textOf(source, folder) : "";
  const sourceOf = (place: Place) => source && { ...source, line: locate(fileText, place, source.line) ?? source.line };
  const problemOf = ({ severity, reason, clause, advice, place }: SettingFault): HealthCheckProblem => ({
    severity,
    reason,
    subject: ref,
    source: sourceOf(place),
    message: say`In ${ref}, ${mention(ref, clause)}.`,
    advice: [mention(ref, advice)],
  });

  const checks: LoadedCheck[] = [];
  for (const setting of settings) {
    const script = await scriptOf(setting.text, setting.openLibs);
    const fault = faultOfScript(script, setting);
    if (fault) faults.push(fault);
    const probe = (group: string, kind: string) => script.probe(group, kind).result;
    checks.push({
      key: setting.key,
      scriptId: script.id,
      carrier: ref,
      source: sourceOf(setting.place),
      probe,
      script,
    });
  }
  return { checks, keys, problems: faults.map(problemOf) };
}

const loaded = new WeakMap<Carrier, Promise<LoadedCarrier>>();

/** Compiles and probes the scripts in one object's settings. The Lua engine is loaded only if there is a script. */
export function loadCarrier(carrier: Carrier, folder?: string): Promise<LoadedCarrier> {
  const result = loaded.get(carrier) ?? load(carrier, folder);
  loaded.set(carrier, result);
  return result;
}
