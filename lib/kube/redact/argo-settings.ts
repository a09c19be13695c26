import type { Fields } from "@/lib/model/kube";
import { mapFields } from "./fields";
import { scrub } from "./scrub";
import { namesSecret } from "./secret-names";

export const SETTINGS_CONFIG_MAPS: readonly string[] = ["argocd-cm", "argocd-cmd-params-cm"];

/** Lua and YAML, which scrubbing would break. */
const CODE = /^resource\.(?:customizations(?:$|\.(?:health|useOpenLibs)\.)|exclusions$|inclusions$)/;
const PLAIN =
  /^(?:url|installationID|kustomize\.buildOptions|timeout\.\w+|(?:application|controller|applicationsetcontroller)\.[\w.]+)$/;

/** The value of a key of `argocd-cm` or `argocd-cmd-params-cm`, if it bears on health, order or tracking. */
export function argoSetting(value: unknown, key: string): unknown {
  if (CODE.test(key)) return value;
  if (!PLAIN.test(key) || namesSecret(key) || key.startsWith("application.links")) return undefined;
  if (typeof value === "string") return scrub(value);
  return typeof value === "object" ? undefined : value;
}

export function argoSettings(data: unknown): Fields {
  return mapFields(data, argoSetting);
}
