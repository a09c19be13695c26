import { failedUnpackJob, MINUTE, operatorGroup, pod, START } from "./objects";
import { complaining, subscribed, type Install, type StuckInstall } from "./objects-stuck-state";

const BUNDLE = "registry.example.com/community/widgets-operator-bundle:v1.0.0";

const unresolvable = (message: string) => (i: Install) =>
  subscribed(
    i,
    complaining("ResolutionFailed", "ConstraintsNotSatisfiable", `constraints not satisfiable: ${message}`),
  );

/** Stuck before there is a plan to carry out. */
export const STUCK_EARLY: StuckInstall[] = [
  {
    name: "no-group",
    reason: "no-operator-group",
    cause: "Subscription",
    says: "has no OperatorGroup",
    command: "get operatorgroups",
    build: (i) => [i.catalog(), i.subscription()],
  },
  {
    name: "two-groups",
    reason: "too-many-operator-groups",
    cause: "Subscription",
    says: "(main, second)",
    command: "get operatorgroups",
    build: (i) => [...subscribed(i), operatorGroup(i.named("second"))],
  },
  {
    name: "catalog-missing",
    reason: "catalog-unhealthy",
    cause: "CatalogSource",
    says: "does not exist",
    command: "get catalogsources",
    build: (i) => [
      i.operatorGroup,
      i.subscription(
        complaining(
          "CatalogSourcesUnhealthy",
          "UnhealthyCatalogSourceFound",
          `targeted catalogsource ${i.catalogSpace}/community-operators missing`,
        ),
      ),
    ],
  },
  {
    name: "catalog-down",
    reason: "catalog-unhealthy",
    cause: "Pod",
    says: "cannot pull its image",
    command: "describe pod",
    build: (i) => [
      i.catalog("TRANSIENT_FAILURE"),
      i.operatorGroup,
      i.subscription(),
      pod(
        {
          name: "catalog",
          namespace: i.catalogSpace,
          at: START,
          labels: { "olm.catalogSource": "community-operators" },
        },
        "ErrImagePull",
      ),
    ],
  },
  {
    name: "wrong-channel",
    reason: "resolution-failed",
    cause: "Subscription",
    says: "no operators found in channel",
    command: "describe packagemanifest widgets",
    build: unresolvable("no operators found in channel stable of package widgets, subscription widgets exists"),
  },
  {
    name: "bad-neighbour",
    reason: "resolution-failed",
    cause: "Subscription",
    says: "held up by Subscription gadgets",
    command: "gadgets",
    build: unresolvable("no operators found in package gadgets, subscription gadgets exists"),
  },
  {
    name: "orphan-csv",
    reason: "resolution-failed",
    cause: "Subscription",
    says: "not referenced",
    command: "delete clusterserviceversion.operators.coreos.com widgets.v0.9.0",
    destroys: true,
    build: unresolvable("clusterserviceversion widgets.v0.9.0 exists and is not referenced by a subscription"),
  },
  {
    name: "no-dependency",
    reason: "resolution-failed",
    cause: "Subscription",
    says: "requires an operator",
    command: "describe",
    build: unresolvable("bundle widgets.v1.0.0 requires an operator with package: gadgets"),
  },
  {
    name: "unpack-silent",
    reason: "bundle-unpack-failed",
    guess: true,
    cause: "Job",
    says: "probably",
    command: "-n unpack-silent-catalog delete job,configmap",
    destroys: true,
    build: (i) => [...subscribed(i), failedUnpackJob(BUNDLE, START - 60 * MINUTE, i.catalogSpace)],
  },
  {
    name: "unpack-in-plan",
    reason: "bundle-unpack-failed",
    cause: "Job",
    says: "DeadlineExceeded",
    command: "delete job,configmap",
    destroys: true,
    build: (i) => [
      ...subscribed(i, i.planned),
      i.plan({ phase: "Installing", bundleLookups: [{ path: "registry.example.com/b:1" }] }),
      failedUnpackJob("registry.example.com/b:1", START - 60 * MINUTE, i.catalogSpace),
    ],
  },
  {
    name: "unpack-job-gone",
    reason: "bundle-unpack-failed",
    cause: "Subscription",
    says: "cannot unpack",
    command: "-n unpack-job-gone-catalog get jobs",
    atOnce: true,
    build: (i) => subscribed(i, complaining("BundleUnpackFailed", "BundleUnpackFailed", "Bundle unpacking failed")),
  },
  {
    name: "silence",
    reason: "install-not-started",
    guess: true,
    cause: "Subscription",
    says: "no InstallPlan yet",
    command: "describe",
    build: (i) => [...subscribed(i), failedUnpackJob("registry.example.com/gadgets-bundle:v1", START, i.catalogSpace)],
  },
];
