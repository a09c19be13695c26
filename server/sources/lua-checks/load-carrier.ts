import type { Carrier } from "@/lib/controllers/argocd/settings/clues";
import { customizationsOf, type Place, type SettingFault } from "@/lib/controllers/argocd/settings/customizations";
import { locate } from "@/lib/controllers/argocd/settings/locate";
import type { CustomCheck } from "@/lib/controllers/argocd/settings/model";
import type { HealthCheckProblem } from "@/lib/model/health";
import { mention, say } from "@/lib/model/message";
import type { Source } from "@/lib/model/ref";
import { readOwnFile } from "../config/read-user-file";
import { unlessBroken } from "@/server/base/source-errors";
import { loadScript, type LoadedScript } from "./loaded-script";
import { faultOfScript } from "./script-faults";

export interface LoadedCheck extends CustomCheck {
  script: LoadedScript;
}

export interface LoadedCarrier {
  checks: LoadedCheck[];
  keys: string[];
  /** As far as the trials have shown them. */
  problems(): HealthCheckProblem[];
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
  const scriptFaults: (() => SettingFault | undefined)[] = [];
  for (const setting of settings) {
    const script = await loadScript(setting.text, setting.openLibs);
    scriptFaults.push(() => faultOfScript(script, setting));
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
  const problems = () => [...faults, ...scriptFaults.flatMap((faultOf) => faultOf() ?? [])].map(problemOf);
  return { checks, keys, problems };
}

const loaded = new WeakMap<Carrier, Promise<LoadedCarrier>>();

/** Compiles the scripts in one object's settings. The Lua engine is loaded only if there is a script. */
export function loadCarrier(carrier: Carrier, folder?: string): Promise<LoadedCarrier> {
  const result = loaded.get(carrier) ?? load(carrier, folder);
  loaded.set(carrier, result);
  result.catch(() => loaded.delete(carrier));
  return result;
}
