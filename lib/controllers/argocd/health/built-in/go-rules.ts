import { isAtLeast } from "@/lib/controllers/argocd/settings/model";
import type { Health } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, conditionsOf, itemsAt, textAt, type Condition, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import { degraded, healthy, progressing, type BuiltInRule } from "./answer";
import { daemonSetRule, deploymentRule, jobRule, podRule, replicaSetRule, statefulSetRule } from "./workload-rules";

function byPhase(phases: Record<string, Health>): BuiltInRule {
  const healths = new Map(Object.entries(phases));
  return (object) => {
    const phase = textAt(object, "status", "phase") ?? "";
    return { health: healths.get(phase) ?? "Unknown", message: textAt(object, "status", "message") ?? phase };
  };
}

const addressRule: BuiltInRule = (object) =>
  itemsAt(object, "status", "loadBalancer", "ingress").length > 0 ? healthy() : progressing("it has no address yet");

const serviceRule: BuiltInRule = (object, version) =>
  textAt(object, "spec", "type") === "LoadBalancer" ? addressRule(object, version) : healthy();

const apiServiceRule: BuiltInRule = (object) => {
  const available = conditionOf(object, "Available");
  return available?.status === "True" ? healthy() : progressing(available?.message);
};

const SCALING_FAULTS = [
  "AbleToScale/FailedGetScale",
  "AbleToScale/FailedUpdateScale",
  "ScalingActive/FailedGetResourceMetric",
  "ScalingActive/InvalidSelector",
];
const METRIC_FAULTS = [
  "ScalingActive/FailedGetObjectMetric",
  "ScalingActive/FailedGetPodsMetric",
  "ScalingActive/FailedGetExternalMetric",
  "ScalingActive/FailedComputeMetricsReplicas",
];

/** `autoscaling/v1` keeps its conditions in an annotation. */
function autoscalerConditions(object: KubeObject): Condition[] {
  const annotation = object.metadata.annotations?.["autoscaling.alpha.kubernetes.io/conditions"];
  if (!annotation) return conditionsOf(object);
  try {
    return conditionsOf({ ...object, status: { conditions: JSON.parse(annotation) as unknown } });
  } catch {
    return [];
  }
}

const autoscalerRule: BuiltInRule = (object, version) => {
  const faultsComeFirst = isAtLeast(version, 3, 5);
  const faults = faultsComeFirst ? [...SCALING_FAULTS, ...METRIC_FAULTS] : SCALING_FAULTS;
  const isFault = ({ type, reason }: Condition) => faults.includes(`${type}/${reason}`);
  const isFine = ({ type, status }: Condition) => status === "True" && ["AbleToScale", "ScalingLimited"].includes(type);
  const conditions = autoscalerConditions(object);
  const decisive =
    (faultsComeFirst ? conditions.find(isFault) : undefined) ??
    conditions.find((condition) => isFault(condition) || isFine(condition));
  if (!decisive) return progressing("it is not scaling yet");
  return isFault(decisive) ? degraded(decisive.message) : healthy(decisive.message);
};

/** The kinds whose check is compiled into Argo CD. They are the same in every supported release. */
export const GO_RULES: ReadonlyMap<KindKey, BuiltInRule> = new Map([
  [KIND.deployment, deploymentRule],
  [KIND.statefulSet, statefulSetRule],
  [KIND.daemonSet, daemonSetRule],
  [KIND.replicaSet, replicaSetRule],
  [KIND.job, jobRule],
  [KIND.pod, podRule],
  [KIND.claim, byPhase({ Bound: "Healthy", Pending: "Progressing", Lost: "Degraded" })],
  [KIND.service, serviceRule],
  [KIND.apiService, apiServiceRule],
  ["networking.k8s.io/Ingress", addressRule],
  ["extensions/Ingress", addressRule],
  ["autoscaling/HorizontalPodAutoscaler", autoscalerRule],
  [
    "argoproj.io/Workflow",
    byPhase({
      "": "Progressing",
      Pending: "Progressing",
      Running: "Progressing",
      Succeeded: "Healthy",
      Failed: "Degraded",
      Error: "Degraded",
    }),
  ],
]);
