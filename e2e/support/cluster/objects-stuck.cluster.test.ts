import { afterAll, beforeAll, test } from "vitest";
import { Live } from "@/lib/model/live";
import { expectDiagnosis } from "../readiness";
import { watchClusters, type ClusterWatch } from "@/server/sources/cluster/watch-clusters";
import { startControlPlane, type ControlPlane } from "./control-plane";
import { MINUTE, OLM } from "./objects";
import { STUCK_INSTALLS } from "./objects-stuck";

let plane: ControlPlane;
let watch: ClusterWatch;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds([
    { apiVersion: "operators.coreos.com/v1", kind: "OperatorGroup" },
    ...["CatalogSource", "ClusterServiceVersion", "InstallPlan", "Subscription"].map((kind) => ({
      apiVersion: OLM,
      kind,
    })),
  ]);
  await plane.apply(STUCK_INSTALLS.flatMap(({ objects }) => objects));
  watch = await watchClusters({ kubeconfig: plane.kubeconfig });
  await watch.complete();
}, 180_000);

afterAll(async () => {
  watch?.stop();
  await plane?.stop();
}, 60_000);

test.each(STUCK_INSTALLS)("$name is diagnosed as $reason through the API server and the watcher", (state) => {
  // The server dates the objects itself, so they are judged half an hour from now.
  expectDiagnosis(state, new Live(watch.clusters(), Date.now() + 30 * MINUTE));
});
