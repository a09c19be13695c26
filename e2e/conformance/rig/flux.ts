import { join } from "node:path";
import { conditionOf, itemsAt, type KubeObject } from "@/lib/model/kube";
import { freePorts, startProgram, type Flags } from "@/e2e/support/cluster/control-plane-processes";
import { keyOf } from "../estates/plan";
import { annotateAll, manifestsIn } from "./api";
import { environmentOf, type Driver, type UnitState } from "./driver";

const KIND_IS_MISSING = [
  /(?<kind>\w+)\/[\w-]+\/(?<name>[\w-]+) dry-run failed[^\n]*(no matches for|could not find the requested resource)/g,
  /resource mapping not found for name: "(?<name>[\w-]+)"[^\n]*?no matches for kind "(?<kind>\w+)"/g,
];

function phaseOf(unit: KubeObject): UnitState["phase"] {
  const ready = conditionOf(unit, "Ready");
  const activity = conditionOf(unit, "Reconciling")?.message ?? "";
  if (conditionOf(unit, "Stalled")?.status === "True") return "gave-up";
  if (ready?.status === "True") return "succeeded";
  if (ready?.reason === "DependencyNotReady") return "waiting";
  if (ready?.status === "False") return /Failed|Uninstall/.test(ready.reason ?? "") ? "failing" : "busy";
  return /^Running (health checks|'install' action)/.test(activity) ? "waiting" : "busy";
}

/** A suspended HelmRelease passes its parent's wait, so a release is held by a dependency that does not exist. */
function pause(unit: KubeObject): ReturnType<Driver["pause"]> {
  if (unit.kind !== "HelmRelease") return { path: "/spec/suspend", value: true, undo: { spec: { suspend: null } } };
  const own = itemsAt(unit, "spec", "dependsOn").filter(({ name }) => name !== "held");
  const undo = { spec: { dependsOn: own.length > 0 ? own : null } };
  return { path: "/spec/dependsOn", value: [...own, { name: "held" }], undo };
}

/** `binaries` is the folder of the three controllers, and `crds` one that holds their CRDs. */
export function fluxDriver(binaries: string, crds: string): Driver {
  return {
    settingsOf: () => "",
    async start(site) {
      await site.plane.apply(manifestsIn(crds).filter(({ kind }) => kind === "CustomResourceDefinition"));
      const addresses = (await freePorts(4)).map((port) => `127.0.0.1:${port}`);
      const controller = (name: string, flags: Flags) => {
        const common = { "metrics-addr": 0, "health-addr": addresses.pop() ?? 0, "requeue-dependency": "3s" };
        return startProgram(join(binaries, name), { ...common, ...flags }, site.folder, { env: environmentOf(site) });
      };
      const storage = addresses.pop() ?? "";
      // A unit keeps its worker for as long as it waits.
      const workers = { concurrent: 200, "max-retry-delay": "10s" };
      return [
        controller("source-controller", {
          "storage-addr": storage,
          "storage-adv-addr": storage,
          "storage-path": site.folder,
        }),
        controller("kustomize-controller", { ...workers, "no-remote-bases": true }),
        controller("helm-controller", workers),
      ];
    },
    collections: [
      "/apis/kustomize.toolkit.fluxcd.io/v1/kustomizations",
      "/apis/helm.toolkit.fluxcd.io/v2/helmreleases",
    ],
    async announcePush(plane, isOfRepository) {
      const request = { "reconcile.fluxcd.io/requestedAt": new Date().toISOString() };
      await annotateAll(plane, "/apis/source.toolkit.fluxcd.io/v1/gitrepositories", request, isOfRepository);
    },
    stateOf: (unit) => ({
      phase: phaseOf(unit),
      lackingCrd: KIND_IS_MISSING.flatMap((pattern) => [
        ...(conditionOf(unit, "Ready")?.message ?? "").matchAll(pattern),
      ]).map(({ groups }) => keyOf(groups?.kind ?? "", groups?.name ?? "")),
    }),
    isAtRest: (unit) => phaseOf(unit) === "succeeded",
    pause,
  };
}
