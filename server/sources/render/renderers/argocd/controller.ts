import { KIND } from "@/lib/model/kinds";
import { fieldsAt, valueAt } from "@/lib/model/kube";
import type { ControllerRenderer } from "../controller";
import { renderApplication } from "./application";
import { renderApplicationSet } from "./application-set";
import { sourcesOf } from "./source";

const UNIT_KIND = /kind["']?\s*:\s*["']?Application(Set)?\b/;

export const argocdRenderer: ControllerRenderer = {
  renderers: {
    [KIND.application]: { defaultNamespace: "argocd", render: renderApplication },
    [KIND.applicationSet]: { defaultNamespace: "argocd", render: renderApplicationSet },
  },
  isPatch: (object) =>
    object.kind === "Application"
      ? !fieldsAt(object, "spec", "destination") || sourcesOf(object).length === 0
      : !fieldsAt(object, "spec", "template") || !valueAt(object, "spec", "generators"),
  mentionsUnits: (text) => text.includes("Application") && UNIT_KIND.test(text),
};
