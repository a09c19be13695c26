import { isAtLeast, type ArgoVersion } from "@/lib/controllers/argocd/settings/model";
import { conditionOf, conditionsOf, fieldsAt, itemsAt, valueAt, type Condition } from "@/lib/model/kube";
import { degraded, healthy, progressing, suspended, unknown, type BuiltInRule } from "./answer";

const NO_CONDITIONS = progressing("it reports no conditions yet");

interface Family {
  /** Any one of these conditions, when true, makes an object Healthy. */
  readyTypes(version: ArgoVersion): string[];
  /** Kinds that pass with an empty status, besides provider configs. */
  statusless: string[];
}

function wildcardRule(family: Family): BuiltInRule {
  return (object, version) => {
    const status = fieldsAt(object, "status");
    if (!status) return healthy("the check passes any object that has no status");
    const isConfig =
      object.kind === "ProviderConfig" || (object.kind === "ClusterProviderConfig" && isAtLeast(version, 3, 2));
    if (Object.keys(status).length === 0 && (isConfig || family.statusless.includes(object.kind))) return healthy();
    if (!status.conditions) return isConfig && status.users !== undefined ? healthy() : NO_CONDITIONS;

    const readyTypes = family.readyTypes(version);
    const isReady = ({ type, status }: Condition) => status === "True" && readyTypes.includes(type);
    const isFault = ({ type, status }: Condition) =>
      status === "False" && (type === "Synced" || type === "LastAsyncOperation");
    const conditions = conditionsOf(object);
    // Before 3.3 a true condition hides a fault that is listed after it.
    const decisive =
      (isAtLeast(version, 3, 3) ? conditions.find(isFault) : undefined) ??
      conditions.find((condition) => isFault(condition) || isReady(condition));
    if (!decisive) return progressing(conditionOf(object, "Ready")?.reason);
    return isFault(decisive) ? degraded(decisive.message) : healthy();
  };
}

const crossplaneRule = wildcardRule({
  readyTypes: (version) => [
    "Ready",
    "Healthy",
    "Offered",
    "Established",
    ...(isAtLeast(version, 3, 2) ? ["ValidPipeline", "RevisionHealthy"] : []),
  ],
  statusless: [
    "Composition",
    "CompositionRevision",
    "ControllerConfig",
    "DeploymentRuntimeConfig",
    "ProviderConfigUsage",
  ],
});

const upboundRule = wildcardRule({ readyTypes: () => ["Ready"], statusless: ["ProviderConfigUsage"] });

const providerRule: BuiltInRule = (object) => {
  if (!valueAt(object, "status", "conditions")) return NO_CONDITIONS;
  const both = [conditionOf(object, "Installed"), conditionOf(object, "Healthy")];
  if (both.some((condition) => condition?.reason === undefined))
    return unknown("the check fails until the Installed and Healthy conditions both give a reason");
  const unmet = both.find((condition) => condition?.status !== "True");
  return unmet ? degraded(unmet.reason) : healthy();
};

const awsResourceRule: BuiltInRule = (object) => {
  if (!valueAt(object, "status", "conditions")) return NO_CONDITIONS;
  const ready = conditionOf(object, "Ready");
  const synced = conditionOf(object, "Synced");
  const isPaused = synced?.reason === "ReconcilePaused";
  if (synced?.status !== "True") return isPaused ? suspended(synced.reason) : degraded(synced?.message);
  if (ready?.status === "True") return healthy();
  return isPaused ? degraded(synced.reason) : progressing(ready?.reason);
};

const stackInstallRule: BuiltInRule = (object) =>
  itemsAt(object, "status", "conditionedStatus", "conditions").some(
    ({ type, status }) => type === "Ready" && status === "True",
  )
    ? healthy()
    : progressing("the stack is not installed yet");

export const CROSSPLANE_RULES: readonly [string, BuiltInRule][] = [
  ["*.crossplane.io/*", crossplaneRule],
  ["*.upbound.io/*", upboundRule],
  ["pkg.crossplane.io/Provider", providerRule],
  ["stacks.crossplane.io/ClusterStackInstall", stackInstallRule],
  ["cloudfront.aws.crossplane.io/Distribution", awsResourceRule],
  ["iam.aws.crossplane.io/Policy", awsResourceRule],
  ["iam.aws.crossplane.io/Role", awsResourceRule],
  ["iam.aws.crossplane.io/RolePolicyAttachment", awsResourceRule],
  ["rds.aws.crossplane.io/DBCluster", awsResourceRule],
  ["rds.aws.crossplane.io/DBInstance", awsResourceRule],
  ["route53.aws.crossplane.io/ResourceRecordSet", awsResourceRule],
  ["s3.aws.crossplane.io/Bucket", awsResourceRule],
];
