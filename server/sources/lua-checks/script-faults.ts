import type { SettingFault, ScriptSetting } from "@/lib/controllers/argocd/settings/customizations";
import { isGlob } from "@/lib/controllers/argocd/settings/glob";
import { parseKindKey } from "@/lib/model/ref";
import { parseFault, type ScriptFault } from "./health-script";
import type { LoadedScript } from "./loaded-script";
import type { ClosedUse } from "./lua/closed-libraries";

const COST = "While it fails, every sync that includes the kind ends in an error.";

type Wording = Pick<SettingFault, "severity" | "advice"> & { reason: string; what: string; fault: ScriptFault };

const NO_RESULT: Wording = {
  severity: "error",
  reason: "no-result",
  what: "gives no result",
  fault: { text: "it has no return statement" },
  advice: "Return a table with a status. Until then a gate waits for ever.",
};

function closedLibrary({ name, line, closedBy }: ClosedUse, { key, inBlock }: ScriptSetting): Wording {
  const splitKey = `resource.customizations.useOpenLibs.${key === "*/*" ? "all" : key.replace("/", "_")}`;
  const setting = inBlock ? "health.lua.useOpenLibs: true beside the script" : `${splitKey}: "true"`;
  const advice =
    closedBy === "argocd"
      ? `Set ${setting}, or do without ${name}. ${COST}`
      : `Do without ${name}. Wavegate's sandbox keeps it closed, and so cannot know the verdict.`;
  const what = "needs a closed library";
  return { severity: "error", reason: "closed-library", what, fault: { line, text: name }, advice };
}

function wordingOf(script: LoadedScript, setting: ScriptSetting): Wording | undefined {
  const failing = { severity: "error", advice: `Correct the script. ${COST}` } as const;
  if (script.syntaxError) return { ...failing, reason: "syntax", what: "does not compile", fault: script.syntaxError };
  if (script.closedUse) return closedLibrary(script.closedUse, setting);
  const { group, kind } = parseKindKey(isGlob(setting.key) ? "example.com/Example" : setting.key);
  const { failure } = script.probe(group, kind);
  if (!failure) return script.words.names.has("return") ? undefined : NO_RESULT;
  const fault = parseFault(failure.message);
  if (failure.when !== "without-status") return { ...failing, reason: "fails", what: "fails", fault };
  const advice = `Test obj.status for nil first, and return Progressing. ${COST}`;
  return { severity: "warning", reason: "fails", what: "fails on an object that has no status yet", fault, advice };
}

/** What is wrong with a script, as far as reading and probing it can tell. */
export function faultOfScript(script: LoadedScript, setting: ScriptSetting): SettingFault | undefined {
  const wording = wordingOf(script, setting);
  if (!wording) return undefined;
  const { severity, reason, what, fault, advice } = wording;
  const at = fault.line ? ` at its line ${fault.line}` : "";
  return {
    severity,
    reason: `${reason}:${setting.key}`,
    clause: `the health check for ${setting.key} ${what}${at}: ${fault.text}`,
    advice,
    place: { ...setting.place, line: fault.line },
  };
}
