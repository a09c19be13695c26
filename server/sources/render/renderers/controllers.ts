import { groupOf, type KubeObject } from "@/lib/model/kube";
import { argocdRenderer } from "./argocd/controller";
import type { ControllerRenderer, UnitRenderer } from "./controller";
import { fluxRenderer } from "./flux/controller";

export const CONTROLLERS: readonly ControllerRenderer[] = [argocdRenderer, fluxRenderer];

const RENDERERS = new Map(CONTROLLERS.flatMap((controller) => Object.entries(controller.renderers)));
const UNIT_KINDS = new Set([...RENDERERS.keys()].map((key) => key.slice(key.indexOf("/") + 1)));

/** Gives undefined for an object that is no unit. */
export function rendererFor({ apiVersion, kind }: KubeObject): UnitRenderer | undefined {
  return UNIT_KINDS.has(kind) ? RENDERERS.get(`${groupOf(apiVersion)}/${kind}`) : undefined;
}
