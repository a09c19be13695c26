import { isAtLeast } from "@/lib/controllers/argocd/settings/model";
import { KIND } from "@/lib/model/kinds";
import {
  conditionOf,
  conditionsOf,
  flagAt,
  itemsAt,
  textAt,
  timeAt,
  valueAt,
  type Condition,
  type KubeObject,
} from "@/lib/model/kube";
import { CROSSPLANE_RULES } from "./crossplane-rules";
import { degraded, healthy, progressing, type BuiltInRule } from "./answer";

function conditionWith(object: KubeObject, type: string, status: "True" | "False"): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type === type && condition.status === status);
}

function byCondition(type: string): BuiltInRule {
  return (object) => {
    const condition = conditionOf(object, type);
    if (condition?.status === "True") return healthy(condition.message);
    if (condition?.status === "False") return degraded(condition.message);
    return progressing(`its ${type} condition is not set yet`);
  };
}

const readyRule = byCondition("Ready");

const certificateRule: BuiltInRule = (object, version) => {
  const types = conditionsOf(object).map(({ type, status }) => (status === "Unknown" ? "" : type));
  const issuing = conditionWith(object, "Issuing", "True");
  // Before 2.10 the first of the two conditions in the list decides.
  const hidden = !isAtLeast(version, 2, 10) && types.slice(0, types.indexOf("Issuing")).includes("Ready");
  return issuing && !hidden ? progressing(issuing.message) : readyRule(object, version);
};

const clusterExternalSecretRule: BuiltInRule = (object) => {
  const latest = conditionsOf(object).at(-1);
  if (latest?.status === "True" && latest.type === "Ready") return healthy(latest.message);
  if (latest?.status === "True" && ["PartiallyReady", "NotReady"].includes(latest.type))
    return degraded(latest.message);
  return progressing("its latest condition gives no result");
};

const crdRule: BuiltInRule = (object, version) => {
  if (conditionsOf(object).length === 0) return progressing("it reports no conditions yet");
  if (object.metadata.deletionTimestamp || conditionWith(object, "Terminating", "True"))
    return progressing("it is being deleted");
  const fault = conditionWith(object, "NamesAccepted", "False") ?? conditionWith(object, "NonStructuralSchema", "True");
  if (fault) return degraded(fault.message);
  const established = conditionOf(object, "Established");
  if (established?.status === "True") return healthy();
  const isInstalling = established?.reason === "Installing" && isAtLeast(version, 3, 5);
  return isInstalling ? progressing("it is being installed") : degraded("it is not established");
};

const SUBSCRIPTION_FAULTS = ["CatalogSourcesUnhealthy", "InstallPlanFailed", "ResolutionFailed"];

const subscriptionRule: BuiltInRule = (object, version) => {
  if (!valueAt(object, "status", "conditions")) return progressing("it reports no conditions yet");
  const fault = conditionsOf(object).find(({ type, status, reason }) =>
    type === "InstallPlanMissing"
      ? reason !== "ReferencedInstallPlanNotFound"
      : status === "True" && SUBSCRIPTION_FAULTS.includes(type),
  );
  if (fault) return degraded(fault.message ?? fault.type);

  const readsState = isAtLeast(version, 3, 0);
  const state = textAt(object, "status", "state") ?? "";
  if (readsState && state === "UpgradeFailed") return degraded("its state is UpgradeFailed");
  const pending = conditionWith(object, "InstallPlanPending", "True");
  const onlyAnUpgradeWaits =
    isAtLeast(version, 3, 5) &&
    pending?.reason === "RequiresApproval" &&
    textAt(object, "spec", "installPlanApproval") === "Manual" &&
    textAt(object, "status", "installedCSV") !== undefined;
  if (pending && !onlyAnUpgradeWaits)
    return progressing(`its InstallPlan is pending: ${pending.reason ?? "no reason"}`);
  const unsettled = state === "" || state === "UpgradeAvailable" || (state === "UpgradePending" && !onlyAnUpgradeWaits);
  const message = state ? `its state is ${state}` : "it has no state yet";
  return readsState && unsettled ? progressing(message) : healthy(message);
};

const applicationSetRule: BuiltInRule = (object, version) => {
  const upToDate = conditionWith(object, "ResourcesUpToDate", "True");
  const error = conditionWith(object, "ErrorOccurred", "True");
  if (error) return degraded(error.message);
  if (isAtLeast(version, 3, 2)) {
    const outdated = conditionWith(object, "ResourcesUpToDate", "False");
    if (outdated) return degraded(outdated.message);
    const rollout = conditionWith(object, "RolloutProgressing", "True");
    if (rollout) return progressing(rollout.message);
  }
  return upToDate || !isAtLeast(version, 3, 0) ? healthy(upToDate?.message) : progressing("it reports no result yet");
};

const cronJobRule: BuiltInRule = (object) => {
  const [scheduled = 0, succeeded = Infinity] = ["lastScheduleTime", "lastSuccessfulTime"].map((field) =>
    timeAt(object, "status", field),
  );
  const isIdle = !flagAt(object, "spec", "suspend") && itemsAt(object, "status", "active").length === 0;
  return isIdle && succeeded < scheduled ? degraded("its last run did not succeed") : healthy();
};

/** The built-in Lua checks whose answer Wavegate can give, by the key or wildcard that they are filed under. */
export const LUA_RULES: ReadonlyMap<string, BuiltInRule> = new Map([
  [KIND.crd, crdRule],
  [KIND.cronJob, cronJobRule],
  [KIND.subscription, subscriptionRule],
  [KIND.applicationSet, applicationSetRule],
  ["cert-manager.io/Certificate", certificateRule],
  ["cert-manager.io/ClusterIssuer", readyRule],
  ["cert-manager.io/Issuer", readyRule],
  ["external-secrets.io/ClusterExternalSecret", clusterExternalSecretRule],
  ["external-secrets.io/ClusterSecretStore", readyRule],
  ["external-secrets.io/ExternalSecret", readyRule],
  ["external-secrets.io/PushSecret", readyRule],
  ["external-secrets.io/SecretStore", readyRule],
  ["bitnami.com/SealedSecret", byCondition("Synced")],
  ...CROSSPLANE_RULES,
]);
