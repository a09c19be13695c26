import { fieldsAt, flagAt, isFields, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { checkCount, FROM_CLUSTER, parametersOf, type GeneratorInputs } from "./generators";
import { Syntax } from "./substitute";
import { loadTemplated } from "./template-functions";
import { TemplateError, Unsupported } from "@/lib/controllers/go-template/template-error";
import { copyOf, isTrue, mergeInto, own, sizeOf } from "@/lib/controllers/go-template/values";

const CASCADES = "resources-finalizer.argocd.argoproj.io";
const MAX_TOTAL_SIZE = 64 * 2 ** 20;

/** A JSON merge patch. No list of an Application has a merge key, so a strategic one does the same. */
function patched(target: unknown, patch: unknown): unknown {
  if (!isFields(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [key, patched(own(target, key), value)] as const);
  const all = new Map([...Object.entries(isFields(target) ? target : {}), ...changes]);
  return Object.fromEntries([...all].filter(([, value]) => value !== null));
}

function applicationFrom(set: KubeObject, template: Fields, parameters: Fields, syntax: Syntax): Fields {
  const keepsResources = flagAt(set, "spec", "syncPolicy", "preserveResourcesOnDeletion");
  const filled = isTrue(parameters) ? syntax.fill(template, parameters) : copyOf(template);
  const application = keepsResources ? filled : mergeInto(filled, { metadata: { finalizers: [CASCADES] } }, false);
  const text = textAt(set, "spec", "templatePatch");
  const patch = text && loadTemplated(syntax.fillText(text, parameters), "templatePatch");
  if (!isFields(patch)) return application;
  // Argo CD lets no patch change the project.
  return patched(patched(application, patch), {
    spec: { project: textAt(application, "spec", "project") ?? null },
  }) as Fields;
}

/** The Applications that a set makes, in its `namespace`. Throws a TemplateError. */
export async function generateApplications(
  set: KubeObject,
  namespace: string | undefined,
  inputs: GeneratorInputs,
): Promise<Fields[]> {
  const syntax = new Syntax(set);
  const applications = new Map<string, Fields>();
  let size = 0;
  for (const entry of itemsAt(set, "spec", "generators")) {
    const override = Object.values(entry)
      .map((generator) => fieldsAt(generator, "template"))
      .find(Boolean);
    const template = mergeInto(copyOf(override ?? {}), fieldsAt(set, "spec", "template") ?? {}, false);
    // A generator that was not run may hold the parameter that the template lacks.
    let isPartial = false;
    const skip: GeneratorInputs["skip"] = (...why) => {
      isPartial = true;
      inputs.skip(...why);
    };
    const repository: GeneratorInputs["repository"] = async (...where) => {
      const found = await inputs.repository(...where);
      isPartial ||= !found;
      return found;
    };
    try {
      for (const parameters of await parametersOf(entry, { ...inputs, skip, repository, syntax, depth: 0 })) {
        const { metadata, spec } = applicationFrom(set, template, parameters, syntax);
        const name = textAt(metadata, "name") ?? "";
        if (!name) throw new TemplateError("its template gives an Application no name");
        if (applications.has(name)) throw new TemplateError(`it generates two Applications named ${name}`);
        const ownerReferences = [{ apiVersion: set.apiVersion, kind: set.kind, name: set.metadata.name }];
        const made = {
          apiVersion: "argoproj.io/v1alpha1",
          kind: "Application",
          metadata: { ...(metadata as Fields), namespace, ownerReferences },
          spec,
        };
        checkCount(applications.set(name, made).size);
        if ((size += sizeOf(made)) > MAX_TOTAL_SIZE) throw new TemplateError("its Applications come to over 64 MiB");
      }
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      if (!isPartial && !(error instanceof Unsupported))
        throw new TemplateError(`The set cannot generate: ${error.message}`);
      inputs.skip("template", `Its template cannot be filled in: ${error.message}.`, FROM_CLUSTER);
    }
  }
  return [...applications.values()];
}
