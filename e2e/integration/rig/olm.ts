import { join } from "node:path";
import { object } from "@/e2e/conformance/estates/objects";
import { manifestsIn } from "@/e2e/conformance/rig/api";
import { environmentOf, type Program, type Site } from "@/e2e/conformance/rig/driver";
import { startProgram } from "@/e2e/support/cluster/control-plane-processes";
import { serveCatalog, type Catalog } from "./catalog";

/** Starts OLM's two operators from `folder`, and a server for each catalog. */
export async function startOlm(folder: string, site: Site, catalogs: readonly Catalog[]): Promise<Program[]> {
  await site.plane.apply([object("v1", "Namespace", "olm"), ...manifestsIn(join(folder, "crds"))]);
  const env = environmentOf({ ...site, kubeconfig: site.plane.adminKubeconfig });
  // After an upgrade, a Subscription keeps its ResolutionFailed until OLM next wakes, by default for up to 15 minutes.
  const flags = { namespace: "olm", writeStatusName: "", interval: "20s" };
  const operators = ["olm", "catalog"].map((name) => startProgram(join(folder, name), flags, site.folder, { env }));
  return [...(await Promise.all(catalogs.map(serveCatalog))), ...operators];
}
