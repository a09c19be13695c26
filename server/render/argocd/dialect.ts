import { KIND } from "@/lib/model/kinds";
import type { Dialect } from "../dialect";
import { renderApplication } from "./application";
import { renderApplicationSet } from "./application-set";

const UNIT_KIND = /kind["']?\s*:\s*["']?Application(Set)?\b/;

export const argocdDialect: Dialect = {
  renderers: {
    [KIND.application]: { defaultNamespace: "argocd", render: renderApplication },
    [KIND.applicationSet]: { defaultNamespace: "argocd", render: renderApplicationSet },
  },
  mentionsUnits: (text) => text.includes("Application") && UNIT_KIND.test(text),
};
