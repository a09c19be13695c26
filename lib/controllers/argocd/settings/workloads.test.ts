import { expect, test } from "vitest";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { Live } from "@/lib/model/live";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { argoCd, objectOf } from "@/e2e/support/health/believe";
import { argoWorkloads } from "./workloads";

test("finds the controller and the repo server of one instance, and not a StatefulSet that was replaced", () => {
  const workload = (kind, name, namespace = "argocd") => objectOf(`apps/${kind}`, {}, { name, namespace });
  const objects = [
    workload("StatefulSet", "argocd-application-controller"),
    workload("Deployment", "argocd-application-controller"),
    workload("Deployment", "argocd-repo-server"),
    workload("Deployment", "argocd-server"),
    workload("Deployment", "maven-repo-server"),
    workload("Deployment", "argocd-repo-server", "team"),
  ];
  const cluster = new Live(new Map([[HOME_CLUSTER, clusterFromObjects(objects, 0)]]), 0).cluster(HOME_CLUSTER);
  expect(argoWorkloads({ ...argoCd("3.5"), namespace: "argocd" }, cluster)).toEqual([
    { group: "apps", kind: "Deployment", namespace: "argocd", name: "argocd-application-controller" },
    { group: "apps", kind: "Deployment", namespace: "argocd", name: "argocd-repo-server" },
  ]);
});
