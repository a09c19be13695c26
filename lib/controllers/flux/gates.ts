import type { HealthCheck } from "@/lib/model/health";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { kindKey, refKey, type Ref } from "@/lib/model/ref";
import type { Dependency } from "@/lib/model/unit";
import { KSTATUS, kstatusCheck, type Waiting } from "./checks";
import type { Member } from "./contents";
import { definitionAt, type Definition, type FluxContext } from "./definitions";
import { readyExprId } from "./expressions";
import { FLUX_UNIT_KINDS } from "./kinds";
import { releaseNamespaceOf } from "./release";
import { dataInputsOf, dependsOnOf, kubeConfigRefOf, namesObject, sourceRefOf, type DependsOnEntry } from "./spec";
import { holdsVariable } from "./substitute";

const EXISTS: HealthCheck = {
  origin: "none",
  label: "exists",
  proves: "nothing",
  weakness: "without ready: true, a ResourceSet only tests that its dependency exists",
};

const isUnit = (ref: Ref) => FLUX_UNIT_KINDS.includes(kindKey(ref));

function dependencyCheck(entry: DependsOnEntry, { ref, source }: Definition, context: FluxContext) {
  if (!entry.waits) return EXISTS;
  if (!entry.readyExpr) return undefined;
  const probe = context.estate.flux?.probes.get(readyExprId(ref, entry.ref, entry.readyExpr)) ?? { proves: "unknown" };
  if (context.installation.additiveReadyExpr && ref.kind !== "ResourceSet" && !probe.broken) return undefined;
  return { origin: "custom", label: "readyExpr", carrier: ref, source, ...probe } satisfies HealthCheck;
}

function sourceKey({ object, ref }: Definition): string | undefined {
  const source = sourceRefOf(object, ref);
  return source && refKey(source);
}

const COMPARE_VERSIONS = "a readyExpr that compares a version of dep with that of self";

/** By itself, Flux compares revisions only between Kustomizations of one source. */
function oldRevisionOf(
  { readyExpr = "" }: DependsOnEntry,
  check: HealthCheck | undefined,
  definition: Definition,
  other: Definition | undefined,
): Dependency["passesOldRevision"] {
  if (/\bself\./.test(readyExpr) && /\bdep\./.test(readyExpr) && /version|revision/i.test(readyExpr)) return undefined;
  if (definition.ref.kind !== "Kustomization")
    return {
      why: `the dependsOn of a ${definition.ref.kind} compares no revisions`,
      cure: `Take two merges, with the provider in the first, or use ${COMPARE_VERSIONS}.`,
    };
  if (other && sourceKey(other) !== sourceKey(definition))
    return {
      why: "dependsOn compares revisions only when both use one source",
      cure: `Use the same source for both${check ? " with no readyExpr" : ""}, or ${COMPARE_VERSIONS}.`,
    };
  return (
    check && {
      why: "a readyExpr replaces the test of the revision",
      cure: `Drop the readyExpr, turn on AdditiveCELDependencyCheck, or use ${COMPARE_VERSIONS}.`,
    }
  );
}

export function dependenciesOf(definition: Definition, context: FluxContext): Dependency[] {
  const entries = dependsOnOf(definition.object, definition.ref).filter((entry) => isUnit(entry.ref));
  return entries.map((entry) => {
    const check = dependencyCheck(entry, definition, context);
    const other = definitionAt(context, entry.ref);
    const passesOldRevision = oldRevisionOf(entry, check, definition, other);
    const isNameUnknown = holdsVariable(`${entry.ref.namespace}/${entry.ref.name}`);
    return { ref: entry.ref, check, passesOldRevision, isNameUnknown };
  });
}

/** A decryption key is no input: where Git holds it, it is encrypted, and a person applied it first. */
function ownInputs({ object, ref }: Definition): Ref[] {
  const data = dataInputsOf(object, ref).filter((input) => !input.optional);
  return [sourceRefOf(object, ref), ...data.map((input) => input.ref), kubeConfigRefOf(object, ref)].filter(
    (input) => input !== undefined,
  );
}

/** What a root needs was there before it: a person or the Flux Operator made it, whoever manages it later. */
export function bootstrappedInputs(roots: readonly Definition[]): Set<string> {
  return new Set(
    roots.filter(({ ref }) => ref.kind === "Kustomization").flatMap((root) => ownInputs(root).map(refKey)),
  );
}

export function inputsOf(definition: Definition, bootstrapped: ReadonlySet<string>, context: FluxContext): Ref[] {
  const objects = dependsOnOf(definition.object, definition.ref).filter((entry) => {
    const isPassive = entry.ref.kind === "Secret" || entry.ref.kind === "ConfigMap" || kindKey(entry.ref) === KIND.crd;
    const proof = dependencyCheck(entry, definition, context) ?? kstatusCheck(entry.ref, context);
    return !isUnit(entry.ref) && (isPassive || proof.proves === "readiness");
  });
  const inputs = [...ownInputs(definition), ...objects.map((entry) => entry.ref)];
  return inputs.filter((input) => !bootstrapped.has(refKey(input)));
}

/** The entries of `healthChecks` that name what the unit does not apply itself. */
export function listedOutside({ ref }: Definition, members: readonly Member[], listed: readonly Ref[]): Ref[] {
  return listed.filter((entry) => !namesObject(entry, ref) && !members.some((one) => namesObject(entry, one.ref)));
}

/** `healthChecks` may name what a chart makes in place of its HelmRelease. An unread chart leaves only its namespace. */
export function seeThroughReleases(waiting: Waiting, outside: readonly Ref[], context: FluxContext): Waiting {
  const made = outside.filter((entry) => !isUnit(entry));
  if (made.length === 0) return waiting;
  const check = (ref: Ref): HealthCheck => {
    const own = waiting.check(ref);
    const release = ref.kind === "HelmRelease" && own.origin === "none" ? definitionAt(context, ref) : undefined;
    if (!release || release.rendered?.manifests.length) return own;
    const namespace = releaseNamespaceOf(release.object, ref);
    const candidates = made.filter((entry) => !entry.namespace || entry.namespace === namespace);
    if (candidates.length === 0) return own;
    const proves = candidates.some((entry) => SERVER_KINDS.includes(kindKey(entry))) ? "readiness" : "unknown";
    return { ...KSTATUS, label: "healthChecks on what its chart makes", proves };
  };
  return { ...waiting, check };
}
