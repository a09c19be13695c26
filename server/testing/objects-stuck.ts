import type { Fields, KubeObject } from "@/lib/model/kube";
import {
  condition,
  deployment,
  failedUnpackJob,
  MINUTE,
  olmInstall,
  operatorGroup,
  pod,
  START,
  withStatus,
  type Phase,
} from "./objects";

type Install = ReturnType<typeof olmInstall>;

interface StuckInstall {
  /** Also its namespace. */
  name: string;
  reason: string;
  guess?: true;
  /** The kind at the end of the chain. */
  cause: string;
  /** Part of the summary. */
  says: string;
  command: string;
  destroys?: true;
  /** Whether it is stuck from the first second, and not only once it has lasted. */
  atOnce?: true;
  build(install: Install): KubeObject[];
}

const BUNDLE = "registry.example.com/community/widgets-operator-bundle:v1.0.0";

const complaining = (type: string, reason: string, message?: string) => ({
  conditions: [condition(type, true, reason, START, message)],
});
const subscribed = (i: Install, status?: Fields) => [i.catalog(), i.operatorGroup, i.subscription(status)];
const unresolvable = (message: string) => (i: Install) =>
  subscribed(
    i,
    complaining("ResolutionFailed", "ConstraintsNotSatisfiable", `constraints not satisfiable: ${message}`),
  );
const failedPlan = (message: string) => (i: Install) => [
  ...subscribed(i, i.installed),
  i.crd,
  i.plan({ phase: "Failed", conditions: [condition("Installed", false, "InstallComponentFailed", START, message)] }),
  i.csv(["Pending", "RequirementsNotMet", START]),
];
const planned = (i: Install) => [...subscribed(i, i.installed), i.crd, i.plan({ phase: "Complete" })];
const csvIn =
  (...log: Phase[]) =>
  (i: Install) => [...planned(i), i.csv(...log)];

const STATES: StuckInstall[] = [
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
    name: "unapproved",
    reason: "install-plan-unapproved",
    cause: "InstallPlan",
    says: "approve",
    command: `-p '{"spec":{"approved":true}}'`,
    atOnce: true,
    build: (i) => [...subscribed(i, i.planned), i.plan({ phase: "RequiresApproval" }, false)],
  },
  {
    name: "plan-deleted",
    reason: "install-plan-missing",
    cause: "Subscription",
    says: "lost its InstallPlan",
    command: "delete subscription",
    destroys: true,
    build: (i) =>
      subscribed(i, { ...i.planned, ...complaining("InstallPlanMissing", "ReferencedInstallPlanNotFound") }),
  },
  {
    name: "leftover",
    reason: "leftover-crds",
    cause: "CustomResourceDefinition",
    says: "earlier install",
    command: "widgets.leftover.example.com",
    destroys: true,
    atOnce: true,
    build: failedPlan(
      `error validating existing CRs against new CRD's schema for "widgets.leftover.example.com": invalid`,
    ),
  },
  {
    name: "stored-version",
    reason: "leftover-crds",
    cause: "CustomResourceDefinition",
    says: "earlier install",
    command: "delete",
    destroys: true,
    atOnce: true,
    build: failedPlan(
      `risk of data loss updating "widgets.stored-version.example.com": new CRD removes version v1alpha1`,
    ),
  },
  {
    name: "plan-failed",
    reason: "install-plan-failed",
    cause: "InstallPlan",
    says: "forbidden",
    command: "describe installplan",
    atOnce: true,
    build: failedPlan("error creating role: forbidden"),
  },
  {
    name: "csv-deleted",
    reason: "csv-missing",
    cause: "ClusterServiceVersion",
    says: "does not exist",
    command: "delete subscription",
    destroys: true,
    build: planned,
  },
  {
    name: "install-mode",
    reason: "csv-failed",
    cause: "ClusterServiceVersion",
    says: "InstallModeType not supported",
    command: "describe",
    build: csvIn(["Failed", "UnsupportedOperatorGroup", START, "AllNamespaces InstallModeType not supported"]),
  },
  {
    name: "two-owners",
    reason: "csv-failed",
    cause: "ClusterServiceVersion",
    says: "same apis",
    command: "describe",
    build: csvIn([
      "Failed",
      "InterOperatorGroupOwnerConflict",
      START,
      "intersecting operatorgroups provide the same apis",
    ]),
  },
  {
    name: "requirements",
    reason: "csv-pending",
    cause: "ClusterServiceVersion",
    says: "(ServiceAccount widgets: Service account does not exist)",
    command: "describe",
    build: (i) => [
      ...planned(i),
      withStatus(i.csv(["Pending", "RequirementsNotMet", START]), {
        requirementStatus: [
          { kind: "CustomResourceDefinition", name: i.crd.metadata.name, status: "Present" },
          { kind: "ServiceAccount", name: "widgets", status: "NotPresent", message: "Service account does not exist" },
        ],
      }),
    ],
  },
  {
    name: "pods-crash",
    reason: "csv-failed",
    cause: "Pod",
    says: "keeps crashing",
    command: "--previous",
    atOnce: true,
    build: (i) => [
      ...csvIn(["Failed", "InstallCheckFailed", START, "install timeout"], ["Installing", "InstallWaiting", START])(i),
      deployment(i.named("widgets")),
      pod(i.named("widgets"), "CrashLoopBackOff"),
    ],
  },
  {
    name: "one-stage-of-two",
    reason: "second-stage-missing",
    cause: "ClusterServiceVersion",
    says: "has not deployed the webhook",
    command: "get pods",
    build: (i) => [
      i.catalog(),
      i.operatorGroup,
      i.crd,
      i.subscription(i.installed, { name: "openshift-cert-manager-operator" }),
      i.csv(["Succeeded", "InstallSucceeded", START]),
      deployment({ ...i.named("widgets"), readyAt: START }),
    ],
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

/** Every way in which an OLM install gets stuck, each in namespaces of its own, with what Wavegate should say. */
export const STUCK_INSTALLS = STATES.map(({ build, ...expected }) => {
  const install = olmInstall(expected.name);
  const ref = { group: "operators.coreos.com", kind: "Subscription", namespace: expected.name, name: "widgets" };
  return { ...expected, ref, objects: [...install.namespaces, ...build(install)] };
});
