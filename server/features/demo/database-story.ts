import type { KubeObject } from "@/lib/model/kube";
import { synced } from "./objects/application";
import { condition, namespace, object } from "./objects/object";
import { failedUnpackJob, operatorGroup, subscription } from "./objects/olm";
import { REGISTRY } from "./objects/workloads";

const SYNC_STARTS = -26 * 60;
const JOB_FAILS = SYNC_STARTS + 605;
const FAILURE =
  "bundle unpacking failed. Reason: DeadlineExceeded, and Message: Job was active longer than specified deadline";

/** An install that never starts, because the Job that unpacks its bundle failed in the catalog's namespace. */
export function databaseStory(demoStartedAt: number): KubeObject[] {
  const at = (second: number) => demoStartedAt + second * 1000;
  const named = (name: string) => ({ name, namespace: "databases", at: at(SYNC_STARTS) });
  const conditions = [
    condition("CatalogSourcesUnhealthy", false, "AllCatalogSourcesHealthy", at(SYNC_STARTS)),
    condition("BundleUnpackFailed", true, "BundleUnpackFailed", at(JOB_FAILS), FAILURE),
  ];
  return [
    ...synced({
      name: "databases",
      path: "platform/databases",
      namespace: "databases",
      startedAt: at(SYNC_STARTS),
      halt: { wave: 0 },
      waves: [
        [-1, [namespace("databases", at(SYNC_STARTS)), operatorGroup(named("databases"))]],
        [0, [subscription(named("cloudnative-pg"), { conditions }, { channel: "stable-v1" })]],
        [1, [object("postgresql.cnpg.io/v1", "Cluster", named("orders"))]],
      ],
    }),
    failedUnpackJob(`${REGISTRY}/community/cloudnative-pg-bundle:v1.27.0`, at(SYNC_STARTS + 5)),
  ];
}
