import { startProgram } from "@/e2e/support/cluster/control-plane-processes";
import { environmentOf, type Program, type Site } from "./driver";

/** The controllers that carry a deletion through. */
const DELETERS = ["garbage-collector", "namespace", "persistentvolumeclaim-protection"];

/** The real kube-controller-manager, from PATH, with the controllers that delete and any that are named. */
export function startControllerManager(site: Site, others: readonly string[] = []): Program {
  const flags = {
    kubeconfig: site.plane.adminKubeconfig,
    controllers: [...DELETERS, ...others].map((name) => `${name}-controller`).join(),
    "secure-port": 0,
    "leader-elect": false,
    "kube-api-qps": 200,
    "kube-api-burst": 400,
  };
  return startProgram("kube-controller-manager", flags, site.folder, { env: environmentOf(site) });
}
