import { BadSubstitution, TooMuchText, type Variables } from "@/lib/controllers/flux/envsubst";
import { configuresFlux, installationOf } from "@/lib/controllers/flux/installation";
import { FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { dataInputsOf } from "@/lib/controllers/flux/spec";
import { invalidName, optsOut, substitute, type Substituted } from "@/lib/controllers/flux/substitute";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { describeRef, refOf } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { LIMITS } from "@/server/base/limits";
import { Broken } from "@/server/base/source-errors";
import { joinContents, type Contents } from "@/server/sources/render/model/contents";
import type { UnitInput } from "../controller";
import { dataAt } from "./lookup";

interface Inputs extends Variables {
  /** Flux substitutes only if there is a variable, and all that could hold one is optional and unread. */
  mayBeNone: boolean;
}

/** A Kustomization's variables, or undefined if Flux would not substitute at all. */
function variablesOf(unit: UnitInput): Inputs | undefined {
  const { object } = unit.manifest;
  const values = new Map<string, string | undefined>();
  let open = false;
  let isRequired = false;
  for (const { ref, optional } of dataInputsOf(object, unit.ref)) {
    const data = dataAt(unit, ref);
    isRequired ||= !data && !optional;
    // Even an optional one may be on the cluster, put there by an operator or by hand.
    open ||= !data;
    for (const [name, value] of data ?? []) values.set(name, value?.replaceAll("\n", ""));
  }
  for (const [name, value] of Object.entries(fieldsAt(object, "spec", "postBuild", "substitute") ?? {}))
    values.set(name, String(value ?? "").replaceAll("\n", ""));
  const always = textAt(object, "spec", "postBuild", "substituteStrategy") === "Always";
  const mayBeNone = values.size === 0 && !isRequired && !always;
  return open || !mayBeNone ? { values, open, mayBeNone } : undefined;
}

function isStrict(unit: UnitInput): boolean | undefined {
  const carriers = [KIND.helmRelease, FLUX_KIND.fluxInstance, KIND.deployment].flatMap((kind) => unit.objectsOf(kind));
  return installationOf(carriers.map(({ manifest }) => manifest.object).filter(configuresFlux)).strictSubstitution;
}

function missingVariables(unit: UnitInput, { object, source }: Manifest, names: string[]): Partial<Contents> {
  const cause = `${describeRef(refOf(object))} uses \${${names.join("}, ${")}}, which no postBuild input sets.`;
  const strict = isStrict(unit);
  if (strict) return { failures: [{ message: `${cause} That fails the build.`, source }] };
  const effect =
    strict === false ? "It becomes empty." : "From Flux 2.9 that fails the build; before, it becomes empty.";
  const hint = "Set it in postBuild, give it a default, or write $$ for a dollar sign that is meant as such.";
  const reason = `${cause} ${effect}`;
  return { unread: [{ type: "generator", name: names.join(", "), dataOnly: true, reason, hint, source }] };
}

function tooMuchText({ object, source }: Manifest): Broken {
  return new Broken(`The variables in ${describeRef(refOf(object))} come to more text than Wavegate takes.`, source);
}

function badSubstitution({ object, source }: Manifest, fault: string, inputs: Inputs | undefined): Partial<Contents> {
  const name = describeRef(refOf(object));
  const hint = "Write $$ for a dollar sign, or annotate it with kustomize.toolkit.fluxcd.io/substitute: disabled.";
  if (!inputs?.mayBeNone) return { failures: [{ message: `${name} ${fault}. That fails the build. ${hint}`, source }] };
  const reason = `${name} ${fault}. That fails the build if an optional postBuild input exists.`;
  return { unread: [{ type: "generator", name, dataOnly: true, reason, hint, source }] };
}

function badName(unit: UnitInput, name: string): Partial<Contents> {
  const message = `The postBuild variable ${name} fails the build: a name may hold only letters, digits and underscores, and no digit first.`;
  return { failures: [{ message, source: unit.manifest.source }] };
}

type Outcome = Substituted & { fault?: string };

function withVariables(manifest: Manifest, variables: Variables | undefined): Outcome {
  const unchanged = { object: manifest.object, missing: [], characters: 0 };
  try {
    return variables ? substitute(manifest.object, variables) : unchanged;
  } catch (error) {
    if (error instanceof BadSubstitution) return { ...unchanged, fault: error.message };
    throw error instanceof TooMuchText ? tooMuchText(manifest) : error;
  }
}

function withCommonMetadata(object: KubeObject, spec: unknown): KubeObject {
  const metadata = { ...object.metadata };
  for (const field of ["labels", "annotations"] as const) {
    const common = Object.entries(fieldsAt(spec, "commonMetadata", field) ?? {});
    const added = Object.fromEntries(common.map(([key, value]) => [key, String(value)]));
    if (common.length > 0) metadata[field] = { ...metadata[field], ...added };
  }
  return { ...object, metadata };
}

/** What Flux does to built objects: it substitutes variables, then adds `commonMetadata`. */
export function postBuild(unit: UnitInput, built: Contents): Contents {
  const { spec } = unit.manifest.object;
  const variables = unit.ref.kind === "Kustomization" ? variablesOf(unit) : undefined;
  const common = fieldsAt(spec, "commonMetadata");
  const isOpaque = ({ object }: Manifest) => object.kind.startsWith("ENC[");
  if (!variables && !common && !built.manifests.some(isOpaque)) return built;

  const key = `flux post-build ${JSON.stringify([[...(variables?.values ?? [])], variables?.open, common])}`;
  const done = unit.context.cache.get(key, () => new WeakMap<Manifest, Outcome & { manifest: Manifest }>());
  let characters = 0;
  const parts = built.manifests.map((original): Partial<Contents> => {
    const { source } = original;
    if (isOpaque(original))
      return { unread: [{ type: "path", name: source?.file ?? "", reason: "SOPS encrypted all of it.", source }] };
    let result = done.get(original);
    if (!result) {
      const substituted = withVariables(original, variables);
      const manifest = { ...original, object: withCommonMetadata(substituted.object, spec) };
      done.set(original, (result = { ...substituted, manifest }));
    }
    if ((characters += result.characters) > LIMITS.outputBytes) throw tooMuchText(original);
    if (result.fault) return { ...badSubstitution(original, result.fault, variables), manifests: [result.manifest] };
    const faults = result.missing.length > 0 ? missingVariables(unit, original, result.missing) : undefined;
    return { ...faults, manifests: [result.manifest] };
  });
  const invalid =
    variables && built.manifests.some(({ object }) => !optsOut(object)) ? invalidName(variables) : undefined;
  return joinContents([{ ...built, manifests: [] }, invalid === undefined ? {} : badName(unit, invalid), ...parts]);
}
