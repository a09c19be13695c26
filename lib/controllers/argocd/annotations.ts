import type { KubeObject } from "@/lib/model/kube";

export const WAVE_ANNOTATION = "argocd.argoproj.io/sync-wave";
export const HOOK_ANNOTATION = "argocd.argoproj.io/hook";
export const OPTIONS_ANNOTATION = "argocd.argoproj.io/sync-options";
export const SKIP_DRY_RUN = "SkipDryRunOnMissingResource=true";

export const PHASES: readonly string[] = ["PreSync", "Sync", "PostSync", "SyncFail"];

/** Valid hook values that take no part in a sync. */
export const IDLE_HOOKS: readonly string[] = ["Skip", "PreDelete", "PostDelete"];

const HELM_PHASES = new Map([
  ["pre-install", "PreSync"],
  ["pre-upgrade", "PreSync"],
  ["post-install", "PostSync"],
  ["post-upgrade", "PostSync"],
]);

const INT64_LIMIT = 2n ** 63n;

export function commaList(text: string | undefined): string[] {
  return text === undefined
    ? []
    : text
        .split(",")
        .map((item) => item.trim())
        .filter(Boolean);
}

/** Reads a wave as Go's `Atoi` does: no spaces, no decimals, within 64 bits. */
export function parseWave(text: string | undefined): number | undefined {
  if (text === undefined || !/^[+-]?\d+$/.test(text)) return undefined;
  if (text.length > 18 && (BigInt(text) >= INT64_LIMIT || BigInt(text) < -INT64_LIMIT)) return undefined;
  return Number(text) || 0;
}

export function waveOf({ metadata: { annotations } }: KubeObject): number {
  return parseWave(annotations?.[WAVE_ANNOTATION]) ?? parseWave(annotations?.["helm.sh/hook-weight"]) ?? 0;
}

/** The phases that a hook runs in: none for one that Argo CD drops, undefined for an ordinary resource. */
export function hookPhasesOf({ metadata: { annotations } }: KubeObject): string[] | undefined {
  const own = annotations?.[HOOK_ANNOTATION];
  const helm = annotations?.["helm.sh/hook"];
  if (own === undefined && (helm === undefined || helm === "crd-install")) return undefined;
  const values = commaList(own);
  const named = PHASES.filter((phase) => values.includes(phase));
  if (named.length > 0 || values.includes("Skip")) return named;
  return [...new Set(commaList(helm).flatMap((value) => HELM_PHASES.get(value) ?? []))];
}

export function hasSyncOption(object: KubeObject, option: string): boolean {
  const options = object.metadata.annotations?.[OPTIONS_ANNOTATION];
  return options !== undefined && commaList(options).includes(option);
}
