import { hubAliases } from "@/lib/controllers/argocd/hub-aliases";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt, valueAt } from "@/lib/model/kube";
import type { ControllerRenderer } from "../controller";
import { renderApplication } from "./application";
import { renderApplicationSet } from "./application-set";
import { findPlugins } from "./plugins";
import { findClusters, findSettings } from "./settings";
import { sourcesOf } from "./source";
import { syncedUrls } from "./synced-urls";
import { argoTenancy } from "./tenancy";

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
  pathsOf: (unit) => sourcesOf(unit).flatMap((source) => textAt(source, "path") ?? []),
  findInstallation: (scan) => ({ clusters: findClusters(scan), plugins: findPlugins(scan) }),
  findSettings,
  homeAliases: hubAliases,
  tenancyOf: argoTenancy,
  syncedUrls,
  boundingKinds: [KIND.appProject],
};
