import type { OrderProblem } from "../model/controller";
import type { Remedy } from "../model/health";
import { KIND } from "../model/kinds";
import { mention, say, type Message } from "../model/message";
import { kindKey } from "../model/ref";
import type { Resource, SyncState, Unit } from "../model/unit";
import { notAFlag, shellQuote } from "../shell";
import { OPTIONS_ANNOTATION, SKIP_DRY_RUN } from "./annotations";

const WAIT_JOB = "add a Job in a wave between them that waits for the operator's ClusterServiceVersion and Deployments";

function tighten(weakLink: Resource): Message {
  if (weakLink.kind === KIND.subscription) return say`No health check can see past a Subscription: ${WAIT_JOB}.`;
  if (weakLink.kind === KIND.applicationSet)
    return say`An ApplicationSet's health says nothing about its Applications. Order them with RollingSync steps in one set, or use an app of apps.`;
  if (weakLink.kind !== KIND.application)
    return say`Give ${weakLink.kind} a health check that stays Progressing until it is ready.`;
  const strict = "that stays Progressing until the child is Synced, Healthy and has finished its sync";
  if (weakLink.check.origin === "custom") return say`Replace the health check for Applications with one ${strict}.`;
  return say`Add a health check for argoproj.io/Application ${strict}. None was found; if yours is in another repository, point at it with --repo URL=PATH, or read the cluster with --context.`;
}

export function argoOrderAdvice({ rule, consumer, provider, weakLink }: OrderProblem): Message {
  if (rule === "leaky-gate") return tighten(weakLink ?? provider);
  if (rule === "dry-run-blocked")
    return say`Annotate ${consumer.ref}, and every other resource of that API, with ${OPTIONS_ANNOTATION}: ${SKIP_DRY_RUN} and keep them in a later wave, or move them to an Application of their own.`;
  const inOneUnit = consumer.unit === provider.unit;
  if (rule === "deadlock") {
    if (consumer.kind === KIND.claim) return say`Put ${consumer.ref} in the same wave as ${provider.ref}.`;
    if (!inOneUnit) return say`Put ${provider.unit.ref} in an earlier wave than ${consumer.unit.ref}.`;
    return consumer.wave.phase === provider.wave.phase
      ? say`Move ${provider.ref} to a wave before ${consumer.ref}.`
      : say`Phases come before waves: put ${provider.ref} and ${consumer.ref} in one phase, with the first in an earlier wave.`;
  }
  const order = inOneUnit
    ? say`Move ${consumer.ref} to a wave after ${provider.ref}${provider.kind === KIND.subscription ? `, and ${WAIT_JOB}` : ""}.`
    : say`Let an app of apps put ${provider.unit.ref} in an earlier wave than ${consumer.unit.ref}, with a strict health check for Applications.`;
  return consumer.unit.retry.limit === Infinity
    ? order
    : say`${order} The weaker fallback is retry.limit: -1 with self-heal.`;
}

export function argoResumeAdvice(unit: Unit, sync: SyncState): Remedy | undefined {
  if (kindKey(unit.ref) !== KIND.application) return undefined;
  const command = (verb: string) =>
    say`${mention(unit.ref, `argocd app ${verb} ${shellQuote(notAFlag(`${unit.ref.namespace}/${unit.ref.name}`))}`)}`;
  if (sync.queuedRevision)
    return {
      advice: say`Commit ${mention(unit.ref, sync.queuedRevision.slice(0, 7))} is queued behind this sync and will not start until it ends. If that commit is the fix, stop the sync.`,
      command: command("terminate-op"),
    };
  if (sync.phase !== "failed") return undefined;
  return {
    advice: say`Argo CD will not retry this revision${unit.automated ? ", even with self-heal" : ""}. Once the cause is gone, sync again or push a commit.`,
    command: command("sync"),
  };
}
