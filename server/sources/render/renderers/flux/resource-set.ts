import { dump } from "js-yaml";
import { uniqueBy } from "@/lib/base/collections";
import type { StagedManifest } from "@/lib/controllers/flux/contents";
import { DEFAULT_NAMESPACE, FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { GoTemplates } from "@/lib/controllers/go-template/execute";
import { ascii, takes } from "@/lib/controllers/go-template/signature";
import { slugOf } from "@/lib/controllers/go-template/slug";
import { copyOf, Int64 } from "@/lib/controllers/go-template/values";
import { TemplateError, Unsupported } from "@/lib/controllers/go-template/template-error";
import { parseManifests } from "@/lib/kube/manifests";
import { fieldsAt, itemsAt, matchesSelector, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { refKey, refOf } from "@/lib/model/ref";
import { digest } from "@/server/base/disk-store";
import { LIMITS, megabytes } from "@/server/base/limits";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { attempt, joinContents, type Contents } from "@/server/sources/render/model/contents";
import type { PlacedManifest } from "@/server/sources/render/model/placed-manifest";
import type { UnitInput, UnitRenderer } from "../controller";
import { postBuild } from "./post-build";

const MOST_INPUTS = 10_000;
/** String literals are matched first, so that they are left alone. */
const INPUTS = /("(?:[^"\\]|\\.)*"?)|(?<![.$\w])inputs\b/g;

/** Rewrites `<< inputs.x >>` as `{{ $.x }}`, and protects braces that are plain text. */
export function asGoTemplate(text: string): string {
  const quoted = (plain: string) => plain.replace(/\{\{|\{$/g, '{{"$&"}}');
  const [head = "", ...pieces] = text.split("<<");
  const actions = pieces.map((piece) => {
    const end = piece.indexOf(">>");
    if (end < 0) return `<<${quoted(piece)}`;
    const action = piece.slice(0, end).replace(INPUTS, (_, literal?: string) => literal ?? "$");
    return `{{${action}}}${quoted(piece.slice(end + 2))}`;
  });
  return quoted(head) + actions.join("");
}

function providersOf(unit: UnitInput, entry: Fields): PlacedManifest[] {
  const providers = unit.objectsOf(FLUX_KIND.inputProvider).filter(({ ref, manifest }) => {
    const isNamed = entry.name
      ? ref.name === entry.name
      : matchesSelector(entry.selector, manifest.object.metadata.labels);
    return isNamed && ref.namespace === unit.ref.namespace;
  });
  return uniqueBy(providers, ({ ref }) => ref.name);
}

function withProvider(input: Fields, index: number, { apiVersion, kind, metadata }: KubeObject): Fields {
  const { name, namespace } = metadata;
  return { id: digest(`${name} ${index}`).slice(0, 8), ...input, provider: { apiVersion, kind, name, namespace } };
}

/** The inputs by provider, the set's own first. Only a `Static` provider has inputs before run time. */
function inputGroups(unit: UnitInput): [name: string, inputs: Fields[]][] {
  const { object } = unit.manifest;
  const provided = itemsAt(object, "spec", "inputsFrom").flatMap((entry) => {
    const providers = providersOf(unit, entry).map(({ manifest }) => manifest.object);
    if (providers.length > 0 && providers.every(({ spec }) => textAt(spec, "type") === "Static")) return providers;
    throw new Unavailable("Its inputs come from a ResourceSetInputProvider at run time.", "Connect to the cluster.");
  });
  const own = itemsAt(object, "spec", "inputs").map((input, index) => withProvider(input, index, object));
  return [
    [object.metadata.name, own],
    ...provided.map((provider): [string, Fields[]] => [
      provider.metadata.name,
      [withProvider(fieldsAt(provider, "spec", "defaultValues") ?? {}, 0, provider)],
    ]),
  ];
}

function inputsOf(unit: UnitInput): Fields[] {
  const groups = inputGroups(unit).filter(([, inputs]) => inputs.length > 0);
  if (groups.length === 0) return [{}];
  if (textAt(unit.manifest.object, "spec", "inputStrategy", "name") !== "Permute")
    return groups.flatMap(([, inputs]) => inputs);
  if (groups.reduce((count, [, inputs]) => count * inputs.length, 1) > MOST_INPUTS)
    throw new Broken(`Its inputs have over ${MOST_INPUTS} permutations.`);
  const permute = (earlier: Fields[], [name, inputs]: [string, Fields[]]) => {
    const key = name.toLowerCase().replace(/[^a-z\d]+/g, "_");
    return earlier.flatMap((one) =>
      inputs.map((input) => ({ ...one, [key]: input, id: `${one.id ?? ""}${input.id}` })),
    );
  };
  return groups.reduce(permute, [{}]);
}

function expand(unit: UnitInput): Contents {
  const { object, source } = unit.manifest;
  const steps = itemsAt(object, "spec", "steps");
  // Kubernetes decodes a whole number as an int64.
  const inputs = copyOf(inputsOf(unit), (value) =>
    Number.isInteger(value) ? new Int64(BigInt(Number(value))) : value,
  );
  const templates = new GoTemplates({ slugify: takes([ascii], slugOf) });
  const generated = source && { ...source, generated: true };
  let size = 0;
  const parts = (steps.length > 0 ? steps : [object.spec]).flatMap((holder, step) => {
    const written = itemsAt(holder, "resources").map((resource) => dump(resource, { lineWidth: -1, noRefs: true }));
    const texts = [...written, textAt(holder, "resourcesTemplate") ?? ""].map(asGoTemplate);
    return texts.flatMap((text) =>
      inputs.map((input) => {
        const output = templates.render(text, input, "error");
        if ((size += output.length) > LIMITS.outputBytes)
          throw new Broken(`Its templates come to over ${megabytes(LIMITS.outputBytes)}.`);
        const { manifests, failures } = parseManifests(output, { file: "" });
        return {
          manifests: manifests.map((one): StagedManifest => ({ object: one.object, source: generated, step })),
          failures: failures.map(({ message }) => ({ message, source })),
        };
      }),
    );
  });
  const contents = joinContents(parts);
  const enabled = contents.manifests.filter(
    ({ object }) => object.metadata.annotations?.["fluxcd.controlplane.io/reconcile"] !== "disabled",
  );
  return { ...contents, manifests: uniqueBy(enabled, ({ object }) => refKey(refOf(object))) };
}

function render(unit: UnitInput): Promise<Contents> {
  return attempt({ type: "generator", name: unit.ref.name, source: unit.manifest.source }, () => {
    try {
      return postBuild(unit, expand(unit));
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const message = `Its templates cannot be run: ${error.message}.`;
      throw error instanceof Unsupported ? new Unavailable(message) : new Broken(message);
    }
  });
}

export const resourceSetRenderer: UnitRenderer = {
  defaultNamespace: DEFAULT_NAMESPACE,
  render,
  delay: (unit) =>
    itemsAt(unit.manifest.object, "spec", "inputsFrom").some((one) => providersOf(unit, one).length === 0) ? 1 : 0,
};
