import type { KubeObject } from "@/lib/model/kube";
import type { Clock } from "./clock";
import { synced } from "./objects/application";
import { condition, crd, namespace, object, operatorAccount } from "./objects/object";
import { deployment } from "./objects/workloads";

/** When things happen, in seconds of the loop. */
const WHEN = { syncStarts: -130, crossplaneReady: -115, providerReady: -70, vpcReady: -20, subnetReady: 60 };

/** When the sync goes on from each wave. */
const PASSED = [
  { wave: -2, second: WHEN.syncStarts + 2 },
  { wave: -1, second: WHEN.crossplaneReady },
  { wave: 0, second: WHEN.providerReady },
  { wave: 1, second: WHEN.providerReady + 6 },
  { wave: 2, second: WHEN.vpcReady },
  { wave: 3, second: WHEN.subnetReady },
];

export const CROSSPLANE_CUES = [WHEN.syncStarts, ...PASSED.map(({ second }) => second)];

const NAMESPACE = "crossplane-system";
const PACKAGES = "pkg.crossplane.io/v1";
const EC2 = "ec2.aws.upbound.io/v1beta1";
const PROVIDER = "provider-aws-ec2";
const REVISION = `${PROVIDER}-8c1f42ab77d0`;

function managed(kind: string, name: string, at: number, readyAt: number | undefined): KubeObject {
  const conditions = [
    condition("Synced", true, "ReconcileSuccess", at),
    condition("Ready", !!readyAt, readyAt ? "Available" : "Creating", readyAt ?? at),
  ];
  const spec = { forProvider: { region: "eu-west-1" }, providerConfigRef: { name: "default" } };
  return object(EC2, kind, { name, at }, { spec, status: { conditions } });
}

/** A wildcard health check holds each wave until the cloud has made its resource. */
export function crossplaneStory({ second, at, reached }: Clock): KubeObject[] {
  const crossplane = { name: "crossplane", namespace: NAMESPACE, at: at(WHEN.syncStarts + 2) };
  const [installedAt, healthyAt] = [at(WHEN.crossplaneReady), at(WHEN.providerReady)];
  const finishedAt = at(WHEN.subnetReady);
  const healthy = reached(WHEN.providerReady)
    ? condition("Healthy", true, "HealthyPackageRevision", healthyAt)
    : { ...condition("Healthy", false, "UnknownPackageRevisionHealth", installedAt), status: "Unknown" };
  const provider = object(
    PACKAGES,
    "Provider",
    { name: PROVIDER, at: installedAt },
    {
      spec: { package: `registry.example.com/upbound/${PROVIDER}:v1.23.0` },
      status: {
        currentRevision: REVISION,
        conditions: [condition("Installed", true, "ActivePackageRevision", installedAt), healthy],
      },
    },
  );
  const crds = [
    crd("aws.upbound.io/v1beta1", "ProviderConfig", "providerconfigs", healthyAt, "Cluster"),
    crd(EC2, "VPC", "vpcs", healthyAt, "Cluster"),
    crd(EC2, "Subnet", "subnets", healthyAt, "Cluster"),
  ];
  const objectRefs = crds.map(({ apiVersion, kind, metadata: { name } }) => ({ apiVersion, kind, name }));
  const labels = { "pkg.crossplane.io/package": PROVIDER };
  const controller = deployment({
    ...crossplane,
    image: "crossplane/crossplane:v1.20.1",
    readyAt: reached(WHEN.crossplaneReady),
    podSpec: { serviceAccountName: "crossplane" },
  });
  const installedByCrossplane = [
    crd(PACKAGES, "Provider", "providers", installedAt, "Cluster"),
    crd(PACKAGES, "ProviderRevision", "providerrevisions", installedAt, "Cluster"),
    object(
      PACKAGES,
      "ProviderRevision",
      { name: REVISION, at: installedAt, labels },
      { status: { conditions: [healthy], objectRefs } },
    ),
  ];
  return [
    ...synced({
      name: "cloud-network",
      path: "platform/cloud-network",
      namespace: NAMESPACE,
      startedAt: at(WHEN.syncStarts),
      finishedAt,
      halt: PASSED.find((passed) => second < passed.second),
      waves: [
        [-2, [namespace(NAMESPACE, at(WHEN.syncStarts))]],
        [-1, [...operatorAccount(crossplane, "pkg.crossplane.io"), controller]],
        [0, [provider]],
        [1, [object("aws.upbound.io/v1beta1", "ProviderConfig", { name: "default", at: healthyAt })]],
        [2, [managed("VPC", "main", at(WHEN.providerReady + 6), reached(WHEN.vpcReady))]],
        [3, [managed("Subnet", "private-a", at(WHEN.vpcReady), reached(WHEN.subnetReady))]],
        [4, [object("v1", "ConfigMap", { name: "network", namespace: NAMESPACE, at: finishedAt })]],
      ],
    }),
    ...(reached(WHEN.crossplaneReady) ? installedByCrossplane : []),
    ...(reached(WHEN.providerReady) ? crds : []),
  ];
}
