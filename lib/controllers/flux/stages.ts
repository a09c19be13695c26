import type { HealthCheck } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { flagAt, itemsAt, textAt } from "@/lib/model/kube";
import { kindKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { KSTATUS, NOT_AWAITED, type Waiting } from "./checks";
import type { Member } from "./contents";
import type { Definition, FluxContext } from "./definitions";

/** Where a member goes. Places with the same `stage` are applied together. */
export interface Place extends Pick<Resource, "rank" | "hook" | "skipsDryRun" | "outsideUnitHealth"> {
  stage: number;
  phase: string;
  wave: number;
  label: string;
  check: HealthCheck;
}

export const CUSTOM_STAGE = "CustomStage";
export const APPLY = { stage: 3, phase: "Apply", wave: 0, label: "Main stage" };

export const depthLabel = (depth: number) => `Step ${depth + 1}`;

const APPLIED_FIRST = (
  "CustomResourceDefinition Namespace ClusterRole ClusterRoleBinding ResourceQuota ServiceAccount Role RoleBinding " +
  "ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget"
).split(" ");
const APPLIED_LAST = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

function applyRank(kind: string): number {
  const first = APPLIED_FIRST.indexOf(kind);
  return first >= 0 ? first : APPLIED_FIRST.length + APPLIED_LAST.indexOf(kind) + 1;
}

/** kustomize-controller and the Flux Operator share their apply stages. */
export function applyPlace(member: Member, depth: number, waiting: Waiting, { installation }: FluxContext): Place {
  const { ref } = member;
  const kind = kindKey(ref);
  const place = { wave: 0, rank: applyRank(ref.kind) };
  if (kind === KIND.crd || kind === KIND.namespace || (kind === KIND.clusterRole && installation.clusterRolesFirst))
    return { ...place, stage: 0, phase: "Definitions", label: "CRDs and Namespaces", check: waiting.judge(ref) };
  if (ref.kind.endsWith("Class"))
    return { ...place, stage: 1, phase: "Classes", label: "Classes", check: waiting.judge(ref) };
  if (installation.customStageKinds.has(kind))
    return { ...place, stage: 2, phase: CUSTOM_STAGE, label: "Custom stage", check: NOT_AWAITED };
  const label = depth > 0 ? depthLabel(depth) : APPLY.label;
  return { ...place, ...APPLY, wave: depth, label, check: waiting.check(ref) };
}

const STAGES_IN_A_STEP = 4;

/** Each step of a ResourceSet has all the apply stages, and all but the last are waited for. */
export function stepPlace(member: Member, { object }: Definition, waiting: Waiting, context: FluxContext): Place {
  const steps = itemsAt(object, "spec", "steps");
  const { step = steps.length - 1 } = member;
  const awaited = step < steps.length - 1 ? { ...waiting, check: waiting.judge } : waiting;
  const place = applyPlace(member, 0, awaited, context);
  const name = `Step ${textAt(steps[step], "name") ?? step + 1}`;
  const label = place.phase === APPLY.phase ? name : `${name}: ${place.label}`;
  return { ...place, stage: step * STAGES_IN_A_STEP + place.stage, wave: step, label };
}

const HELM_ORDER = (
  "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget " +
  "ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim " +
  "CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList " +
  "RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment " +
  "HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService " +
  "MutatingWebhookConfiguration ValidatingWebhookConfiguration"
).split(" ");

export const INSTALL = { stage: 0, phase: "Install", wave: 0, label: "Install" };

const HOOK_PHASES = [
  { event: "pre-install", phase: "PreInstall", label: "Pre-install hooks", side: -1 },
  { event: "post-install", phase: "PostInstall", label: "Post-install hooks", side: 1 },
];
const BEYOND_ANY_WEIGHT = 2 ** 40;

/** A hook can run on both sides of an install, or on neither. */
export function releasePlaces(member: Member, release: Definition, waiting: Waiting): Place[] {
  const { ref, object } = member;
  const position = HELM_ORDER.indexOf(ref.kind);
  const rank = position < 0 ? HELM_ORDER.length : position;
  const annotations = object?.metadata.annotations ?? {};
  const events = annotations["helm.sh/hook"];
  // Helm installs the `crds/` folder ahead of the rest. A CRD from a template is one of the rest.
  if (member.implicit || (kindKey(ref) === KIND.crd && !member.source?.generated && !events)) {
    const label = member.implicit ? "Namespace" : "CRDs";
    const check = member.implicit ? KSTATUS : waiting.check(ref);
    return [{ stage: -Infinity, phase: "Definitions", wave: 0, label, rank, check }];
  }
  if (!events) return [{ ...INSTALL, rank, check: waiting.check(ref) }];
  if (flagAt(release.object, "spec", "install", "disableHooks")) return [];
  const wave = Number.parseInt(annotations["helm.sh/hook-weight"] ?? "", 10) || 0;
  const check = ref.kind === "Job" || ref.kind === "Pod" ? KSTATUS : NOT_AWAITED;
  return HOOK_PHASES.filter(({ event }) => String(events).includes(event)).map(({ phase, label, side }) => {
    const stage = side * BEYOND_ANY_WEIGHT + wave;
    return { stage, phase, wave, label: `${label} ${wave}`, rank, check, hook: true, skipsDryRun: true };
  });
}
