/** Reads the `resource.customizations` keys of `argocd-cm` as Argo CD does. */
import { isFields, valueAt, type Fields } from "@/lib/model/kube";
import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import type { Carrier } from "./clues";
import { isGlob } from "./glob";

export const BLOCK_KEY = "resource.customizations";

/** Where each form of carrier holds the keys of `argocd-cm`. */
export const SETTINGS_PATHS: Record<Carrier["form"], string[]> = {
  "argocd-cm": ["data"],
  "argocd-resource": ["spec", "extraConfig"],
  "chart-values": ["configs", "cm"],
};

/** Where to look in the carrier's file: near a piece of text, at a line of a multi-line value. */
export interface Place {
  near: string;
  value?: string;
  line?: number;
}

export interface ScriptSetting {
  /** `<group>/<Kind>`, `<Kind>` or a wildcard. */
  key: string;
  text: string;
  openLibs: boolean;
  place: Place;
  inBlock: boolean;
}

/** A fault in the settings, to be reported against their carrier. */
export interface SettingFault {
  severity: "error" | "warning";
  reason: string;
  /** The clause that follows "In ConfigMap argocd-cm, ". */
  clause: string;
  advice: string;
  place: Place;
}

export interface Customizations {
  scripts: ScriptSetting[];
  keys: string[];
  faults: SettingFault[];
}

type Entry = Partial<ScriptSetting>;
interface Collected {
  entries: Map<string, Entry>;
  faults: SettingFault[];
}

const NOTHING_SYNCS = "Until then Argo CD loads no customization, and cannot compare or sync any Application.";
const OTHER_TYPES = ["actions", "ignoreDifferences", "ignoreResourceUpdates", "knownTypeFields"];
const TRUE = /^(1|t|T|true|TRUE|True)$/;
const FALSE = /^(0|f|F|false|FALSE|False)$/;

function unloadable(reason: string, clause: string, fix: string, place: Place): SettingFault {
  return { severity: "error", reason, clause, advice: `${fix} ${NOTHING_SYNCS}`, place };
}

function ignored(key: string, clause: string, advice: string, near: string): SettingFault {
  return { severity: "warning", reason: `ignored:${key}`, clause, advice, place: { near } };
}

function readBlock(block: unknown, { entries, faults }: Collected): void {
  const refuse = (why: string, fix: string, place: Place = { near: `${BLOCK_KEY}:` }) =>
    void faults.push(unloadable("bad-block", `${BLOCK_KEY} ${why}`, fix, place));
  if (typeof block !== "string") return refuse("is not a string", `Write "${BLOCK_KEY}: |" before the block.`);
  let parsed: unknown;
  try {
    parsed = loadYaml(block) ?? {};
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const fix = /^[ \t]*\*/m.test(block) ? "Put quotes around a key that starts with *." : "Correct the YAML.";
    const place = { near: `${BLOCK_KEY}:`, value: block, line: error.line };
    return refuse(`does not parse at its line ${error.line}: ${error.message}`, fix, place);
  }
  if (!isFields(parsed)) return refuse("is not a map", "Make it a map from <group>/<Kind> to fields.");
  for (const [key, fields] of Object.entries(parsed)) {
    const text = valueAt(fields, "health.lua") ?? "";
    const openLibs = valueAt(fields, "health.lua.useOpenLibs") ?? false;
    if ((fields !== null && !isFields(fields)) || typeof text === "object" || typeof openLibs !== "boolean") {
      const fix = "Give it a map in which health.lua is a string and health.lua.useOpenLibs is true or false.";
      refuse(`has a value of the wrong type under ${key}`, fix, { near: key });
      continue;
    }
    if (valueAt(fields, "health", "lua") !== undefined)
      faults.push(ignored(key, `the check for ${key} is ignored`, 'Write "health.lua" as one key, with its dot.', key));
    entries.set(key, { text: String(text), openLibs, place: { near: key }, inBlock: true });
  }
}

function blockForm(form: Carrier["form"], key: string): string {
  const lines = [
    ...SETTINGS_PATHS[form].map((name) => `${name}:`),
    `${BLOCK_KEY}: |`,
    `"${key}":`,
    "health.lua: |",
    "-- the script",
  ];
  return lines.map((line, depth) => "  ".repeat(depth) + line).join("\n");
}

function illegalKey(name: string, suffix: string, form: Carrier["form"]): SettingFault {
  const key = suffix.replace("_", "/");
  const parent = form === "argocd-resource" ? "extraConfig" : `the ${BLOCK_KEY} block`;
  return {
    severity: "error",
    reason: `${isGlob(key) ? "wildcard-in-key" : "illegal-key"}:${key}`,
    clause: `the check for ${key} needs the key ${name}, which a ConfigMap cannot hold, so argocd-cm is refused`,
    advice: isGlob(key)
      ? `A wildcard works only in ${parent}:\n\n${blockForm(form, key)}`
      : `Write the key as ${BLOCK_KEY}.<type>.<group>_<Kind>.`,
    place: { near: suffix.split("_").find(isGlob) ?? suffix },
  };
}

function readSplitKey(name: string, value: string, form: Carrier["form"], { entries, faults }: Collected): void {
  const [, type, suffix] = /^resource\.customizations[^.]*\.([^.]*)\.(.*)$/s.exec(name) ?? [];
  if (type === undefined || suffix === undefined) return;
  if (!/^[\w.-]{1,253}$/.test(name)) return void faults.push(illegalKey(name, suffix, form));
  const place = { near: name };
  const refuse = (why: string, fix: string) =>
    void faults.push(unloadable(`bad-key:${name}`, `the key ${name} ${why}`, fix, place));
  if (!suffix || suffix.split("_").length > 2) return refuse("names no kind", "End it in <group>_<Kind> or <Kind>.");

  const key = suffix === "all" ? "*/*" : suffix.replace("_", "/");
  const entry: Entry = { ...entries.get(key) };
  if (type === "health") {
    Object.assign(entry, { text: value, place, inBlock: false });
    if (key.includes(".") && !key.includes("/"))
      faults.push(ignored(key, `the key ${name} matches no kind`, "Put an underscore between group and kind.", name));
  } else if (type === "useOpenLibs") {
    if (!TRUE.test(value) && !FALSE.test(value)) return refuse("is neither true nor false", 'Set it to "true".');
    entry.openLibs = TRUE.test(value);
  } else if (!OTHER_TYPES.includes(type)) {
    return refuse(`has the unknown type "${type}"`, `Use one of health, useOpenLibs, ${OTHER_TYPES.join(", ")}.`);
  }
  entries.set(key, entry);
}

/** Split keys override the block, field by field. A fault spoils only its own key here, to keep the rest analysable. */
export function customizationsOf(data: Fields, form: Carrier["form"]): Customizations {
  const collected: Collected = { entries: new Map(), faults: [] };
  if (data[BLOCK_KEY]) readBlock(data[BLOCK_KEY], collected);
  for (const [name, value] of Object.entries(data)) {
    const isDropped = value === undefined || value === null || (value === "" && form === "chart-values");
    if (!isDropped) readSplitKey(name, String(value), form, collected);
  }
  const scripts = [...collected.entries].flatMap(([key, { text, place, openLibs = false, inBlock = false }]) =>
    text && place ? [{ key, text, openLibs, inBlock, place: { ...place, value: text } }] : [],
  );
  return { scripts, keys: [...collected.entries.keys()], faults: collected.faults };
}
