import { groupOf, type KubeObject } from "@/lib/model/kube";
import { argocdDialect } from "./argocd/controller";
import type { Dialect, UnitRenderer } from "./controller";
import { fluxDialect } from "./flux/controller";

export const DIALECTS: readonly Dialect[] = [argocdDialect, fluxDialect];

const RENDERERS = new Map(DIALECTS.flatMap((dialect) => Object.entries(dialect.renderers)));
const UNIT_KINDS = new Set([...RENDERERS.keys()].map((key) => key.slice(key.indexOf("/") + 1)));

/** Absent for an object that is no unit. */
export function rendererFor({ apiVersion, kind }: KubeObject): UnitRenderer | undefined {
  return UNIT_KINDS.has(kind) ? RENDERERS.get(`${groupOf(apiVersion)}/${kind}`) : undefined;
}
