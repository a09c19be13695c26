import type { OrderProblem } from "@/lib/model/order-problem";
import type { Remedy } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { commandOn, mention, say, type Message } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { commonSides } from "@/lib/model/sides";
import { notAFlag, shellQuote } from "@/lib/base/shell";
import { OPTIONS_ANNOTATION, SKIP_DRY_RUN } from "./annotations";

const WAIT_JOB = "add a Job in a wave between them that waits for the operator's ClusterServiceVersion and Deployments";
const STRICT_CHECK = "a strict health check for Applications";

function tighten(weakLink: Resource): Message {
  if (weakLink.kind === KIND.subscription) return say`No health check can see past a Subscription: ${WAIT_JOB}.`;
  if (weakLink.kind === KIND.applicationSet)
    return say`An ApplicationSet's health says nothing about its Applications. Order them with RollingSync steps in one set, or use an app of apps.`;
  if (kindKey(weakLink.unit.ref) === KIND.applicationSet)
    return say`Give ${weakLink.unit.ref} a RollingSync step that selects ${weakLink.ref}, before those that need it.`;
  if (weakLink.outsideUnitHealth && weakLink.check.proves === "readiness")
    return say`Let ${weakLink.ref} count for the health of ${weakLink.unit.ref}, or put a later wave or a PostSync hook behind it.`;
  if (weakLink.check.proves === "readiness" && weakLink.check.passesStaleStatus)
    return say`Let the check for ${weakLink.kind} compare ${weakLink.kind === KIND.application ? "all of status.sync.comparedTo with the spec" : "status.observedGeneration with metadata.generation"}.`;
  if (weakLink.kind !== KIND.application)
    return say`Give ${weakLink.kind} a health check that stays Progressing until it is ready.`;
  const strict = "that stays Progressing until the child is Synced, Healthy and has finished its sync";
  if (weakLink.check.origin === "custom") return say`Replace the health check for Applications with one ${strict}.`;
  return say`Add a health check for argoproj.io/Application ${strict}. None was found; if yours is in another repository, point at it with --repo URL=PATH, or read the cluster with --context.`;
}

/** The wave that an object is in can change. A CRD's cannot, since Argo CD puts it ahead of its resources. */
function reorder({ fault, consumer, provider, isMutual }: OrderProblem): Message {
  if (consumer.kind === KIND.crd)
    return say`Keep ${consumer.ref} ahead of its resources, and let the webhook of ${provider.unit.ref} pass CRDs, or register it only once its server is ready.`;
  if (isMutual)
    return say`${provider.unit.ref} also needs something of ${consumer.unit.ref}, so neither can simply go first. Move ${consumer.ref} to an Application of its own, in a wave after both.`;
  const sides = commonSides(provider, consumer);
  if (!sides)
    return say`Let an app of apps put ${provider.unit.ref} in an earlier wave than ${consumer.unit.ref}, with ${STRICT_CHECK}.`;
  const [first, second] = [sides.provider, sides.consumer].map((side) =>
    side.inferred ? say`the chart of ${side.unit.ref}` : say`${side.ref}`,
  ) as [Message, Message];
  if (sides.provider === sides.consumer)
    return say`Move ${provider.ref} out of ${second}, to a wave before it or to what applies it.`;
  if (kindKey(sides.provider.unit.ref) === KIND.applicationSet)
    return say`Give ${sides.provider.unit.ref} RollingSync steps that put ${first} before ${second}.`;
  if (sides.provider.wave.phase !== sides.consumer.wave.phase && fault === "cycle")
    return say`Phases come before waves: put ${first} and ${second} in one phase, with the first in an earlier wave.`;
  const gate = sides.provider.child
    ? `, with ${STRICT_CHECK}`
    : provider.kind === KIND.subscription && fault !== "cycle"
      ? `, and ${WAIT_JOB}`
      : "";
  return fault === "cycle" || sides.provider.child
    ? say`Move ${first} to a wave before ${second}${gate}.`
    : say`Move ${second} to a wave after ${first}${gate}.`;
}

export function argoOrderAdvice(problem: OrderProblem): Message {
  const { fault, consumer, provider, weakLink } = problem;
  if (fault === "leak") return tighten(weakLink ?? provider);
  if (fault === "dry-run")
    return say`Annotate ${consumer.ref}, and every other resource of that API, with ${OPTIONS_ANNOTATION}: ${SKIP_DRY_RUN} and keep them in a later wave, or move them to an Application of their own.`;
  if (
    fault === "cycle" &&
    consumer.kind === KIND.claim &&
    provider.kind !== KIND.storageClass &&
    provider.unit === consumer.unit
  )
    return say`Put ${consumer.ref} in the same wave as ${provider.ref}.`;
  return fault === "cycle" || consumer.unit.retry.limit === Infinity
    ? reorder(problem)
    : say`${reorder(problem)} The weaker fallback is retry.limit: -1 with self-heal.`;
}

function appCommand(verb: string, { ref }: Unit): Message {
  const name = shellQuote(notAFlag(`${ref.namespace}/${ref.name}`));
  return [commandOn(ref, `argocd app ${verb} ${name}`, "--kube-context")];
}

export function argoStopCommand(unit: Unit): Message | undefined {
  return kindKey(unit.ref) === KIND.application ? appCommand("terminate-op", unit) : undefined;
}

export function argoResumeAdvice(unit: Unit, sync: SyncState, causeRemains = false): Remedy | undefined {
  if (kindKey(unit.ref) !== KIND.application) return undefined;
  if (sync.queuedRevision)
    return {
      advice: say`Commit ${mention(unit.ref, sync.queuedRevision.slice(0, 7))} is queued behind this sync and will not start until it ends. If that commit is the fix, stop the sync.`,
      command: argoStopCommand(unit),
    };
  if (sync.phase !== "failed") return undefined;
  return {
    advice: say`Argo CD will not retry this revision${unit.automated ? ", even with self-heal" : ""}. Once the cause is gone, sync again or push a commit.`,
    command: causeRemains ? undefined : appCommand("sync", unit),
  };
}
