import { groupOf, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { argocdRenderer } from "./argocd/controller";
import type { ControllerRenderer, UnitRenderer } from "./controller";
import { fluxRenderer } from "./flux/controller";

export const CONTROLLERS: readonly ControllerRenderer[] = [argocdRenderer, fluxRenderer];

const RENDERERS = new Map(CONTROLLERS.flatMap((controller) => Object.entries(controller.renderers)));
const UNIT_KINDS = new Set([...RENDERERS.keys()].map((key) => key.slice(key.indexOf("/") + 1)));

/** A root that no controller claims is read, and shown, as one Argo CD Application would sync it. */
export { implicitUnit, readPlainRoot } from "./argocd/root";

export function controllerOf(object: KubeObject): ControllerRenderer | undefined {
  return CONTROLLERS.find(({ renderers }) => kindKeyOf(object) in renderers);
}

/** Gives undefined for an object that is no unit. */
export function rendererFor({ apiVersion, kind }: KubeObject): UnitRenderer | undefined {
  return UNIT_KINDS.has(kind) ? RENDERERS.get(`${groupOf(apiVersion)}/${kind}`) : undefined;
}
