import type { ControllerSettings } from "@/lib/model/estate";
import type { HealthCheck } from "@/lib/model/health";
import { groupOf, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { refKey, type Ref } from "@/lib/model/ref";

/** One entry of `healthCheckExprs`. Without a kind it covers the whole group. */
export interface HealthExpressions {
  group: string;
  kind?: string;
  inProgress?: string;
  failed?: string;
  current?: string;
}

/** What an expression was seen to do with objects that are not ready. */
export type Probe = Pick<HealthCheck, "proves" | "weakness" | "passesStaleStatus" | "broken">;

/** What running the users' CEL found. */
export interface FluxSettings extends ControllerSettings {
  /** The result of each probe, by `expressionsId` or `readyExprId`. */
  probes: ReadonlyMap<string, Probe>;
}

declare module "@/lib/model/estate" {
  interface Estate {
    /** Absent: no CEL expression was run, so what each proves is unknown. */
    flux?: FluxSettings;
  }
}

export function healthExpressionsOf({ spec }: KubeObject): HealthExpressions[] {
  return itemsAt(spec, "healthCheckExprs").map((entry) => ({
    group: groupOf(textAt(entry, "apiVersion") ?? ""),
    kind: textAt(entry, "kind") || undefined,
    inProgress: textAt(entry, "inProgress") || undefined,
    failed: textAt(entry, "failed") || undefined,
    current: textAt(entry, "current") || undefined,
  }));
}

export function expressionsFor(entries: readonly HealthExpressions[], { group, kind }: Pick<Ref, "group" | "kind">) {
  const ofGroup = entries.filter((entry) => entry.group === group);
  return ofGroup.find((entry) => entry.kind === kind) ?? ofGroup.find((entry) => !entry.kind);
}

/** The script id under which an entry's answers are kept. Snapshots hold it. */
export function expressionsId({ inProgress = "", failed = "", current = "" }: HealthExpressions): string {
  return `cel:${JSON.stringify([inProgress, failed, current])}`;
}

/** A `readyExpr` reads both objects, so each use is probed by itself. */
export function readyExprId(dependent: Ref, dependency: Ref, expression: string): string {
  return `${refKey(dependent)} ${refKey(dependency)} ${expression}`;
}
