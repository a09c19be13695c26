import { synced } from "@/server/features/demo/objects/application";
import { applied, kustomization, REVISION, SOURCE_API } from "@/server/features/demo/objects/flux";
import { condition, deployment, namespace, object, pod, timestamp, withStatus } from "../cluster/objects";

const SERVICES = `checkout basket search catalogue payments-gateway invoicing recommendations notifications loyalty
  returns stock pricing reviews shipping-labels fraud-scoring identity media gift-cards tax warehouse-sync`.split(
  /\s+/,
);
const REGIONS = ["eu-west", "us-east", "ap-southeast", "eu-north"];
const MINUTE = 60_000;

const nameOf = (index: number) =>
  `${SERVICES[index % SERVICES.length]}-${REGIONS[Math.floor(index / SERVICES.length)]}`;

function argoUnit(name, at, { readyAt = undefined, ...sync } = {}) {
  const workload = { name, namespace: name, at, readyAt };
  const waves = [
    [-1, [namespace(name, at)]],
    [0, [deployment(workload)]],
    [1, [object("v1", "ConfigMap", workload)]],
  ];
  const [application, ...objects] = synced({ name, path: name, namespace: name, startedAt: at, waves, ...sync });
  const health = { ...application.status.health, lastTransitionTime: timestamp(at) };
  return { workload, application: withStatus(application, { health }), objects };
}

const waiting =
  (reason, message, containers = {}) =>
  (name, at) => {
    const { workload, application, objects } = argoUnit(name, at, { halt: { wave: 0 } });
    const stuck = pod(workload, reason, message(name));
    return [
      application,
      ...objects,
      withStatus(stuck, { containerStatuses: [{ ...stuck.status.containerStatuses[0], ...containers }] }),
    ];
  };

const withApplication = (status) => (name, at) => {
  const { application, objects } = argoUnit(name, at, { readyAt: at });
  return [withStatus(application, status(application.status, at)), ...objects];
};

/** The everyday troubles, each of which makes the objects of one unit. */
const TROUBLES = {
  source(name, at) {
    const { objects } = argoUnit(name, at, { readyAt: at });
    return [kustomization({ name, at }, { path: name }, applied(at, objects)), ...objects];
  },
  pull: waiting("ImagePullBackOff", (name) => `Back-off pulling image "registry.example.com/${name}:1.0.0"`),
  refused(name, at) {
    const refusal = `admission webhook "validate.policy.example.com" denied the request: every container needs a memory limit`;
    const { application, objects } = argoUnit(name, at, {
      retryCount: 3,
      halt: { wave: 0, refusal, refusedAt: at, retryAt: at },
    });
    return [application, ...objects];
  },
  crash: waiting("CrashLoopBackOff", () => "", { restartCount: 14, lastState: { terminated: { exitCode: 1 } } }),
  revision: withApplication((_, at) => ({
    sync: { status: "Unknown" },
    conditions: [
      {
        type: "ComparisonError",
        message:
          "Failed to load target state: failed to generate manifest for source 1 of 1: rpc error: code = Unknown desc = unable to resolve 'release-42' to a commit SHA",
        lastTransitionTime: timestamp(at),
      },
    ],
  })),
  deleted(name, at) {
    const { application, objects } = argoUnit(name, at, { readyAt: at, health: "Missing" });
    return [
      withStatus(application, { sync: { status: "OutOfSync" } }),
      ...objects.filter(({ kind }) => kind !== "Deployment"),
    ];
  },
  remote: (name, at) => [argoUnit(name, at, { server: "https://edge.example.com", health: "Degraded" }).application],
  well(name, at) {
    const { application, objects } = argoUnit(name, at, { readyAt: at });
    return [application, ...objects];
  },
};

export const SMALL_INCIDENT = { source: 1, pull: 1, refused: 1, well: 37 };
export const LARGE_INCIDENT = {
  source: 14,
  pull: 11,
  refused: 6,
  crash: 4,
  revision: 2,
  deleted: 1,
  remote: 2,
  well: 24,
};

/** The objects of a cluster with this many units of each trouble. */
export function incident(counts: Partial<Record<keyof typeof TROUBLES, number>>, now: number) {
  const error =
    "failed to checkout and determine revision: unable to list remote for 'https://git.example.com/platform/gitops.git': authentication required";
  const since = now - 62 * MINUTE;
  const source = object(
    SOURCE_API,
    "GitRepository",
    { name: "flux-system", namespace: "flux-system", at: since },
    {
      spec: { url: "https://git.example.com/platform/gitops.git" },
      status: {
        artifact: { revision: REVISION },
        conditions: [condition("Ready", false, "GitOperationFailed", since, error)],
      },
    },
  );
  const troubles = Object.entries(counts).flatMap(([trouble, count], order) =>
    Array.from({ length: count }, () => ({ trouble, at: now - (12 + 7 * order) * MINUTE })),
  );
  return [source, ...troubles.flatMap(({ trouble, at }, index) => TROUBLES[trouble](nameOf(index), at))];
}
