import type { OrderProblem } from "@/lib/model/order-problem";
import type { Remedy } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { flagAt, itemsAt } from "@/lib/model/kube";
import { commandOn, say, type Message } from "@/lib/model/message";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { notAFlag, shellQuote } from "@/lib/base/shell";
import { lineageOf } from "@/lib/model/unit-tree";

/** The nearest unit of a kind: this one, or one around it. */
function enclosing(unit: Unit, kind: string): Unit | undefined {
  return lineageOf(unit).find(({ ref }) => ref.kind === kind);
}

/** What makes the check of a resource prove to `dependent` that it is ready, if it does not yet. */
function strengthen({ ref, kind, unit, check, child }: Resource, dependent: Unit): Message | undefined {
  if (unit.controller !== "flux" || check.proves === "readiness") return undefined;
  // A ConfigMap or a Service has no status to wait for, and is there once its unit has applied it.
  if (!child && existenceSuffices(kind)) return undefined;
  if (check.origin === "built-in" && child?.automated === false) return say`Remove suspend: true from ${ref}.`;
  if (check.origin === "custom") return say`Make the healthCheckExprs of ${unit.ref} hold only once ${ref} is ready.`;
  if (check.origin === "built-in")
    return unit.ref.kind === "ResourceSet"
      ? say`Give the ResourceSet that needs ${ref} a dependsOn entry for it, with ready: true and a readyExpr.`
      : say`Add healthCheckExprs for ${ref.kind} to ${unit.ref}, since kstatus cannot tell when it is ready.`;
  if (unit.ref.kind === "HelmRelease")
    return flagAt(unit.definition, "spec", "install", "disableWait")
      ? say`Remove install.disableWait from ${unit.ref}.`
      : say`Set waitStrategy.name: poller on ${unit.ref}.`;
  // `wait` would switch off the checks that are listed, and a parent with it would wait for the child that waits for it.
  const holdsDependent = dependent !== unit && lineageOf(dependent).includes(unit);
  return holdsDependent || itemsAt(unit.definition, "spec", "healthChecks").length > 0
    ? say`Add ${ref} to the healthChecks of ${unit.ref}.`
    : say`Set wait: true on ${unit.ref}.`;
}

/** The provider, or the unit that holds it, as a resource of `holder`. */
function linkIn(holder: Unit, provider: Resource): Resource {
  let link = provider;
  while (link.unit !== holder && link.unit.self) link = link.unit.self;
  return link;
}

function then(first: Message, second: Message | undefined): Message {
  return second ? say`${first} ${second}` : first;
}

/** Advice for when one Kustomization applies both sides, or the provider's lies inside the consumer's. */
function split(needing: Unit, giving: Unit, { consumer, provider }: OrderProblem, wait: Message | undefined): Message {
  const moved = linkIn(needing, consumer).ref;
  // A root is what Flux starts from, so a new Kustomization can only go inside it, and must not be waited for by it.
  if (giving === needing && !needing.self)
    return say`Move ${linkIn(needing, provider).ref} into a Kustomization with wait: true, and ${moved}, with all else that has this need, into another with dependsOn on the first.`;
  return then(
    say`Split ${moved}, and all else with this need, into a Kustomization with dependsOn on ${giving.ref}.`,
    wait,
  );
}

function betweenKustomizations(needing: Unit, giving: Unit, problem: OrderProblem): Message {
  const { fault, consumer, provider, isMutual } = problem;
  const link = linkIn(giving, provider);
  const wait = link === provider && problem.existenceSuffices ? undefined : strengthen(link, needing);
  if (lineageOf(giving).includes(needing)) {
    if (problem.stopped !== needing || consumer.child !== needing) return split(needing, giving, problem, wait);
    return say`Move ${provider.ref}, with all that it needs, out of ${needing.ref} and into a Kustomization that does not wait for it.`;
  }
  if (isMutual)
    return then(
      say`${giving.ref} also needs something of ${needing.ref}, so neither can simply go first.`,
      split(needing, giving, problem, wait),
    );
  if (fault === "cycle" && lineageOf(needing).includes(giving))
    return say`Move ${link.ref} to a Kustomization beside ${needing.ref}, and name that in its dependsOn.`;
  if (fault === "cycle")
    return giving.dependsOn.some(({ unit }) => unit === needing)
      ? say`Turn the order round: ${needing.ref} needs dependsOn on ${giving.ref}, which must not wait for it.`
      : split(needing, giving, problem, wait);
  if (wait && needing.dependsOn.some(({ unit }) => unit === giving)) return wait;
  return then(say`Add ${giving.ref} to the dependsOn of ${needing.ref}.`, wait);
}

export function orderAdvice(problem: OrderProblem): Message {
  const { fault, consumer, provider, weakLink, stopped = consumer.unit } = problem;
  if (fault === "cycle" && consumer.child?.dependsOn.some(({ unit }) => unit && unit === provider.child))
    return say`Break the circle: remove ${provider.ref} from the dependsOn of ${consumer.ref}, or another entry on the path.`;
  if (fault === "leak") {
    const bypass = consumer.unit.dependsOn.find(({ check }) => check && check.proves !== "readiness");
    const fix = strengthen(weakLink ?? provider, consumer.unit);
    if (fix) return fix;
    if (bypass)
      return say`Make the dependsOn entry of ${consumer.unit.ref} for ${bypass.ref} test its Ready condition.`;
  }
  if (consumer.kind === KIND.crd)
    return say`Keep ${consumer.ref} ahead of its resources, and let the webhook of ${provider.unit.ref} pass CRDs, or register it only once its server is ready.`;
  const [needing, giving] = [enclosing(stopped, "Kustomization"), enclosing(provider.unit, "Kustomization")];
  const [release, givingRelease] = [enclosing(stopped, "HelmRelease"), enclosing(provider.unit, "HelmRelease")];
  if (release && release === givingRelease)
    return consumer.child === stopped
      ? say`Move ${provider.ref} out of ${release.ref}, to the Kustomization that holds the release.`
      : say`Split ${consumer.ref} out of ${release.ref}, into a release or Kustomization that has dependsOn on it.`;
  if (release && givingRelease && fault !== "cycle" && !problem.isMutual)
    return say`Add ${givingRelease.ref} to the dependsOn of ${release.ref}.`;
  if (consumer.unit.ref.kind === "ResourceSet" && consumer.unit !== provider.unit && fault === "no-order")
    return say`Add ${(givingRelease ?? provider).ref} to the dependsOn of ${consumer.unit.ref}, with ready: true.`;
  if (!needing || !giving)
    return say`Flux cannot wait for ${provider.unit.ref}. Have ${consumer.unit.ref} created only after it is ready, or rely on its retries.`;
  return betweenKustomizations(needing, giving, problem);
}

const COMMANDS: Record<string, [program: string, noun: string, contextFlag?: string]> = {
  Kustomization: ["flux", "kustomization"],
  HelmRelease: ["flux", "helmrelease"],
  ResourceSet: ["flux-operator", "resourceset", "--kube-context"],
};

export function resumeAdvice({ ref, retry }: Unit, { phase }: SyncState, causeRemains = false): Remedy | undefined {
  const [program, noun, contextFlag = "--context"] = COMMANDS[ref.kind] ?? [];
  const target = `${shellQuote(notAFlag(ref.name))} -n ${shellQuote(ref.namespace ?? "")}`;
  const command = (verb: string, flags = "") => [
    commandOn(ref, `${program} ${verb} ${noun} ${target}${flags}`, contextFlag),
  ];
  if (phase === "suspended") return { advice: say`${ref} is suspended. Resume it.`, command: command("resume") };
  if (phase === "failed" && ref.kind === "HelmRelease")
    return {
      advice: say`${ref} is stalled and will not try again by itself. Once the cause is gone, reset its failure count.`,
      command: command("reconcile", " --reset"),
    };
  if (phase !== "retrying") return undefined;
  if (causeRemains) return { advice: say`Mend what the error names. Flux tries again by itself.` };
  return {
    advice: say`${retry.cost} Once the cause is gone, reconcile ${ref} to skip the wait.`,
    command: command("reconcile"),
  };
}
