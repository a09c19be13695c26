import { fieldsAt, isFields, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { checkCount, FROM_CLUSTER, loadTemplated, parametersOf, type GeneratorInputs } from "./generators";
import { Syntax } from "./substitute";
import { mergeInto } from "@/lib/controllers/go-template/data-functions";
import { UnknownFunction } from "@/lib/controllers/go-template/execute";
import { TemplateError } from "@/lib/controllers/go-template/template-error";
import { own, sizeOf } from "@/lib/controllers/go-template/values";

const MAX_TOTAL_SIZE = 64 * 2 ** 20;

/** A JSON merge patch. No list of an Application has a merge key, so a strategic one does the same. */
function patched(target: unknown, patch: unknown): unknown {
  if (!isFields(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [key, patched(own(target, key), value)] as const);
  const all = new Map([...Object.entries(isFields(target) ? target : {}), ...changes]);
  return Object.fromEntries([...all].filter(([, value]) => value !== null));
}

function applicationFrom(set: KubeObject, template: Fields, parameters: Fields, syntax: Syntax): Fields {
  const application = syntax.fill(template, parameters);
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
    const template = mergeInto({ ...override }, fieldsAt(set, "spec", "template") ?? {}, false);
    try {
      for (const parameters of await parametersOf(entry, { ...inputs, syntax, depth: 0 })) {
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
      if (!(error instanceof UnknownFunction))
        throw error instanceof TemplateError ? new TemplateError(`The set cannot generate: ${error.message}`) : error;
      inputs.skip("template", `Its template cannot be filled in: ${error.message} to Wavegate.`, FROM_CLUSTER);
    }
  }
  return [...applications.values()];
}
