import { condition, deployment, pod, START, withStatus, type Phase } from "./objects";
import { complaining, subscribed, type Install, type StuckInstall } from "./objects-stuck-state";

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

/** Stuck on the plan, or on the CSV that it made. */
export const STUCK_LATE: StuckInstall[] = [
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
];
