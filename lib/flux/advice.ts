import type { OrderProblem } from "@/lib/model/controller";
import type { Remedy } from "@/lib/model/health";
import { flagAt, itemsAt } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { notAFlag, shellQuote } from "@/lib/shell";
import { lineageOf } from "@/lib/structure/link-units";

/** The nearest unit of a kind around a resource. */
function enclosing(resource: Resource, kind: string): Unit | undefined {
  return lineageOf(resource.unit).find(({ ref }) => ref.kind === kind);
}

/** What makes the check of a resource prove to `dependent` that it is ready, if it does not yet. */
function strengthen({ ref, unit, check, child }: Resource, dependent: Unit): Message | undefined {
  if (unit.controller !== "flux" || check.proves === "readiness") return undefined;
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

export function orderAdvice({ rule, consumer, provider, weakLink }: OrderProblem): Message {
  if (rule === "deadlock" && consumer.child?.dependsOn.some(({ unit }) => unit && unit === provider.child))
    return say`Break the circle: remove ${provider.ref} from the dependsOn of ${consumer.ref}, or another entry on the path.`;
  if (rule === "leaky-gate") {
    const bypass = consumer.unit.dependsOn.find(({ check }) => check && check.proves !== "readiness");
    const fix = strengthen(weakLink ?? provider, consumer.unit);
    if (fix) return fix;
    if (bypass)
      return say`Make the dependsOn entry of ${consumer.unit.ref} for ${bypass.ref} test its Ready condition.`;
  }
  const [needing, giving] = [enclosing(consumer, "Kustomization"), enclosing(provider, "Kustomization")];
  const [release, givingRelease] = [enclosing(consumer, "HelmRelease"), enclosing(provider, "HelmRelease")];
  if (release && release === givingRelease)
    return say`Split ${consumer.ref} out of ${release.ref}, into a release or Kustomization that has dependsOn on it.`;
  if (release && givingRelease && rule !== "deadlock")
    return say`Add ${givingRelease.ref} to the dependsOn of ${release.ref}.`;
  if (consumer.unit.ref.kind === "ResourceSet" && consumer.unit !== provider.unit && rule === "unordered")
    return say`Add ${(givingRelease ?? provider).ref} to the dependsOn of ${consumer.unit.ref}, with ready: true.`;
  if (!needing || !giving)
    return say`Flux cannot wait for ${provider.unit.ref}. Have ${consumer.unit.ref} created only after it is ready, or rely on its retries.`;

  const holder = linkIn(needing, provider).unit === needing ? needing : giving;
  const wait = strengthen(linkIn(holder, provider), needing);
  if (holder === needing) {
    const moved = linkIn(needing, consumer).ref;
    return then(
      say`Split ${moved}, and all else with this need, into a Kustomization with dependsOn on ${needing.ref}.`,
      wait,
    );
  }
  if (rule === "deadlock")
    return say`Turn the order round: ${needing.ref} needs dependsOn on ${giving.ref}, which must not wait for it.`;
  if (wait && needing.dependsOn.some(({ unit }) => unit === giving)) return wait;
  return then(say`Add ${giving.ref} to the dependsOn of ${needing.ref}.`, wait);
}

const COMMANDS: Record<string, [program: string, noun: string]> = {
  Kustomization: ["flux", "kustomization"],
  HelmRelease: ["flux", "helmrelease"],
  ResourceSet: ["flux-operator", "resourceset"],
};

export function resumeAdvice({ ref, retry }: Unit, { phase }: SyncState): Remedy | undefined {
  const [program, noun] = COMMANDS[ref.kind] ?? [];
  const target = mention(ref, `${shellQuote(notAFlag(ref.name))} -n ${shellQuote(ref.namespace ?? "")}`);
  const command = (verb: string, flags = "") => say`${`${program} ${verb} ${noun}`} ${target}${flags}`;
  if (phase === "suspended") return { advice: say`${ref} is suspended. Resume it.`, command: command("resume") };
  if (phase === "failed" && ref.kind === "HelmRelease")
    return {
      advice: say`${ref} is stalled and will not try again by itself. Once the cause is gone, reset its failure count.`,
      command: command("reconcile", " --reset"),
    };
  if (phase !== "retrying") return undefined;
  return {
    advice: say`${retry.cost} Once the cause is gone, reconcile ${ref} to skip the wait.`,
    command: command("reconcile"),
  };
}
