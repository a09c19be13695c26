import { flagAt, itemsAt, textAt } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";
import type { InertSetting } from "@/lib/model/unit";
import { usesLegacyWait } from "./checks";
import type { Contents } from "./contents";
import type { Definition, FluxContext } from "./definitions";
import { expressionsFor, healthExpressionsOf } from "./expressions";
import { listedOutside } from "./gates";
import { isAwaitedThrough } from "./ignored-checks";
import { dependsOnOf, healthChecksOf } from "./spec";

/** Manifests that were written for Argo CD carry this, and Flux ignores it. */
const ARGO_WAVE_ANNOTATION = "argocd.argoproj.io/sync-wave";

type Inert = [reason: string, message: Message, advice: Message, harmless?: boolean];

/** A default that a parent patches into all of its children is not meant to apply to each. */
function isPatchedIn(field: string, { rendered }: Definition, { definitions }: FluxContext): boolean {
  const parent = definitions.get(rendered?.parent ?? "");
  return itemsAt(parent?.object, "spec", "patches").some(
    (patch) => !textAt(patch, "target", "name") && textAt(patch, "patch")?.includes(field),
  );
}

/** With `wait`, Flux never reads `healthChecks`. That does harm where they name something that `wait` does not cover. */
function* ofChecksBesideWait(
  definition: Definition,
  contents: Contents,
  listed: Ref[],
  context: FluxContext,
): Generator<Inert> {
  const { ref } = definition;
  const members = contents.members.map((one) => one.ref);
  const isWhole = contents.unread.length === 0 && contents.contents !== "unread";
  const lost = listedOutside(definition, contents.members, listed).find(
    (entry) => !isAwaitedThrough(members, entry, context),
  );
  if (lost && isWhole)
    yield [
      "health-checks-ignored",
      say`${ref} has wait: true, so Flux ignores its healthChecks and does not check ${lost}.`,
      say`If it should wait for ${lost}, remove wait: true and list all that it waits for. Else remove healthChecks.`,
    ];
  else if (!isPatchedIn("wait", definition, context))
    yield [
      "health-checks-redundant",
      say`${ref} has wait: true, so Flux ignores its healthChecks and waits for all that it applies.`,
      say`Remove healthChecks. To wait for those objects alone, remove wait: true instead.`,
      true,
    ];
}

function* ofKustomization(definition: Definition, contents: Contents, context: FluxContext): Generator<Inert> {
  const { object, ref, destination } = definition;
  const waits = flagAt(object, "spec", "wait") === true;
  const listed = healthChecksOf(object, destination);
  const expressions = healthExpressionsOf(object);
  // The stage of CRDs and that of classes are waited for in any case, with the same expressions.
  const awaited = [...listed, ...contents.members.map((one) => one.ref).filter(({ kind }) => kind.endsWith("Class"))];
  const runs = waits || awaited.some((entry) => expressionsFor(expressions, entry));
  if (expressions.length > 0 && !runs && !isPatchedIn("healthCheckExprs", definition, context))
    yield [
      "expressions-never-run",
      say`The healthCheckExprs of ${ref} never run: it has neither wait nor a healthChecks entry of their kind.`,
      say`Set wait: true, or list the objects in healthChecks.`,
    ];

  if (waits && listed.length > 0) yield* ofChecksBesideWait(definition, contents, listed, context);

  if (textAt(object, "spec", "validation") === "none")
    yield [
      "validation",
      say`validation: none has no effect on ${ref}: Flux always runs the server-side dry run.`,
      say`Remove it. Split custom resources into a Kustomization that has dependsOn on the one with their CRDs.`,
    ];

  const own = contents.members.filter((one) => one.source && one.ref.group !== "argoproj.io");
  const waves = new Set(own.map((one) => one.object?.metadata.annotations?.[ARGO_WAVE_ANNOTATION]));
  waves.delete(undefined);
  if (waves.size > 1)
    yield [
      "sync-wave",
      say`${ref} holds objects with sync-wave annotations, which only Argo CD reads.`,
      say`Split it into one Kustomization for each wave, joined by dependsOn and wait: true.`,
    ];
}

function* ofRelease(definition: Definition, context: FluxContext): Generator<Inert> {
  const { object, ref } = definition;
  if (flagAt(object, "spec", "install", "skipCRDs") && !textAt(object, "spec", "install", "crds"))
    yield [
      "skip-crds",
      say`install.skipCRDs has no effect on ${ref}: helm-controller no longer reads it.`,
      say`Set install.crds: Skip.`,
    ];
  const neverWaits = ["install", "upgrade"].every((action) => flagAt(object, "spec", action, "disableWait"));
  const hasExpressions = healthExpressionsOf(object).length > 0;
  if (hasExpressions && (neverWaits || usesLegacyWait(object, context)))
    yield [
      "expressions-never-run",
      say`The healthCheckExprs of ${ref} never run: it ${neverWaits ? "has disableWait" : "waits as Helm 3 does"}.`,
      neverWaits ? say`Remove disableWait.` : say`Set waitStrategy.name: poller.`,
    ];
}

function* ofResourceSet({ object, ref }: Definition): Generator<Inert> {
  const entry = dependsOnOf(object, ref).find(({ readyExpr, waits }) => readyExpr && !waits);
  if (entry)
    yield [
      "ready-expr-without-ready",
      say`${ref} never runs its readyExpr for ${entry.ref}: the entry lacks ready: true.`,
      say`Add ready: true to that dependsOn entry.`,
    ];
}

export function inertSettingsOf(definition: Definition, contents: Contents, context: FluxContext): InertSetting[] {
  const { ref: subject, source } = definition;
  const found =
    subject.kind === "Kustomization"
      ? ofKustomization(definition, contents, context)
      : subject.kind === "HelmRelease"
        ? ofRelease(definition, context)
        : ofResourceSet(definition);
  return [...found].map(([reason, message, advice, harmless]) => ({
    subject,
    source,
    reason,
    message,
    advice,
    harmless,
  }));
}
