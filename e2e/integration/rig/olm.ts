import { join } from "node:path";
import { object } from "@/e2e/conformance/estates/objects";
import { manifestsIn } from "@/e2e/conformance/rig/api";
import { environmentOf, type Program, type Site } from "@/e2e/conformance/rig/driver";
import { startProgram } from "@/e2e/support/cluster/control-plane-processes";
import { writeFiles } from "@/e2e/support/git/repository";

/** A file-based catalog, and the port on which it is served. */
export interface Catalog {
  port: number;
  entries: object[];
}

/** Starts OLM's two operators from `folder`, and its `opm` for each catalog. */
export async function startOlm(folder: string, site: Site, catalogs: readonly Catalog[]): Promise<Program[]> {
  await site.plane.apply([object("v1", "Namespace", "olm"), ...manifestsIn(join(folder, "crds"))]);
  const env = environmentOf({ ...site, kubeconfig: site.plane.adminKubeconfig });
  const registries = catalogs.map(({ port, entries }) => {
    const name = `catalog-${port}`;
    const files = writeFiles(join(site.folder, name), { "catalog.yaml": entries });
    const args = ["serve", files, `--port=${port}`, "--pprof-addr=", `--termination-log=${files}.ended`];
    return startProgram(join(folder, "opm"), args, site.folder, { name, env });
  });
  const operators = ["olm", "catalog"].map((name) =>
    startProgram(join(folder, name), { namespace: "olm", writeStatusName: "" }, site.folder, { env }),
  );
  return [...registries, ...operators];
}
