import type { Candidate } from "@/lib/controllers/fixes/candidate";
import { commaList, OPTIONS_ANNOTATION, SKIP_DRY_RUN } from "../annotations";
import { instanceFor } from "../settings/instance-for";
import { isAtLeast } from "../settings/model";
import { KIND } from "@/lib/model/kinds";
import { say } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { yamlLike } from "@/lib/kube/editing/text/yaml-file";
import { namesOf, type FixContext } from "@/lib/controllers/fixes/fix-context";
import { annotate, annotationSnippet } from "./waves";

const MOST_ANNOTATED = 5;

/** A generated Application gets its policy from its set's template. */
function policyOf(application: Unit): { owner: Unit; path: string[] } {
  const parent = application.self?.unit;
  return parent && kindKey(parent.ref) === KIND.applicationSet
    ? { owner: parent, path: ["spec", "template", "spec", "syncPolicy"] }
    : { owner: application, path: ["spec", "syncPolicy"] };
}

export function dryRunCandidates({ consumer: { unit }, consumers, estate }: FixContext): Candidate[] {
  if (kindKey(unit.ref) !== KIND.application) return [];
  const onResources: Candidate = {
    kind: "skip-dry-run",
    title: say`Skip the dry run of ${namesOf(consumers)} while the kind is missing.`,
    snippet: annotationSnippet(OPTIONS_ANNOTATION, SKIP_DRY_RUN),
    edit(tree) {
      for (const resource of consumers) {
        const options = commaList(resource.object?.metadata.annotations?.[OPTIONS_ANNOTATION]);
        annotate(tree, resource, OPTIONS_ANNOTATION, [...options, SKIP_DRY_RUN].join(","));
      }
    },
  };
  if (unit.assumed || !isAtLeast(instanceFor(estate.argocd, unit.definition).version, 3, 1)) return [onResources];
  const { owner, path } = policyOf(unit);
  const onApplication: Candidate = {
    kind: "skip-dry-run",
    title: say`Let ${owner.ref} skip the dry run of missing kinds.`,
    caution: say`Before Argo CD 3.1, ${SKIP_DRY_RUN} on an Application does nothing.`,
    edit: (tree) => tree.append(owner, [...path, "syncOptions"], SKIP_DRY_RUN),
  };
  return consumers.length > MOST_ANNOTATED ? [onApplication, onResources] : [onResources, onApplication];
}

/** Endless retries are the weaker fallback for a race. No number of retries ends a deadlock. */
export function retryCandidates({ consumer: { unit } }: FixContext): Candidate[] {
  if (unit.assumed || kindKey(unit.ref) !== KIND.application || !unit.automated || unit.retry.limit === Infinity)
    return [];
  const { owner, path } = policyOf(unit);
  return [
    {
      kind: "endless-retries",
      title: say`Let ${owner.ref} retry without limit (retry.limit: -1), with self-heal, which alone does not retry a failed revision.`,
      caution: say`The race remains, and heals itself. A sync that can never succeed now retries until it is stopped, and holds back newer commits unless retry.refresh is on (Argo CD 3.2).`,
      snippet: yamlLike("", { syncPolicy: { automated: { selfHeal: true }, retry: { limit: -1 } } }),
      edit(tree) {
        tree.set(owner, [...path, "automated", "selfHeal"], true);
        tree.set(owner, [...path, "retry", "limit"], -1);
      },
    },
  ];
}
