import type { Candidate } from "@/lib/controllers/fixes/candidate";
import { KIND } from "@/lib/model/kinds";
import { apiVersionOf, flagAt, itemsAt, textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { kindKey, type Ref } from "@/lib/model/ref";
import { type Resource, resourcesOf, type Unit } from "@/lib/model/unit";
import { holdersOf } from "@/lib/model/unit-tree";
import { moveObjects } from "@/lib/kube/editing/files";
import { withValue } from "@/lib/kube/editing/text/set-value";
import { yamlLike } from "@/lib/kube/editing/text/yaml-file";
import { holdsCrdOf } from "@/lib/controllers/fixes/crd-order";
import { copyOf, placeBeside } from "@/lib/controllers/fixes/new-unit";
import { readyConditionsOf } from "@/lib/controllers/fixes/ready-conditions";
import { namesOf, type FixContext } from "@/lib/controllers/fixes/fix-context";

const INHERITED_FIELDS = [
  ...[
    "interval",
    "retryInterval",
    "timeout",
    "sourceRef",
    "prune",
    "targetNamespace",
    "serviceAccountName",
    "kubeConfig",
  ],
  ...["decryption", "postBuild", "commonMetadata", "namePrefix", "nameSuffix"],
];

function linkIn(kind: string, resource: Resource): Resource | undefined {
  return holdersOf(resource).find(({ unit }) => kindKey(unit.ref) === kind);
}

function setting(unit: Unit, path: string[], value: unknown): Pick<Candidate, "snippet" | "edit"> {
  return {
    snippet: yamlLike("", { spec: withValue(null, path, value) }),
    edit: (tree) => tree.set(unit, ["spec", ...path], value),
  };
}

function listing(unit: Unit, field: string, item: object): Pick<Candidate, "snippet" | "edit"> {
  return {
    snippet: yamlLike("", { spec: { [field]: [item] } }),
    edit: (tree) => tree.append(unit, ["spec", field], item),
  };
}

/** For a resource that its unit waits for, with a check that passes too soon. */
export function healthExpressionCandidates({ weakLink }: FixContext): Candidate[] {
  if (weakLink?.unit.controller !== "flux" || weakLink.check.origin !== "built-in") return [];
  const { unit, ref } = weakLink;
  const conditions = readyConditionsOf(ref);
  if (!conditions) return [];
  const tests = conditions.types.map(
    (type) => `status.conditions.exists(c, c.type == '${type}' && c.status == 'True')`,
  );
  const entry = {
    apiVersion: apiVersionOf(ref.group, weakLink.version),
    kind: ref.kind,
    current: tests.join(" && "),
  };
  const title = say`Tell ${unit.ref} when a ${ref.kind} is ready.`;
  return [{ kind: "health-check", title, caution: conditions.caution, ...listing(unit, "healthCheckExprs", entry) }];
}

/** For a resource that its unit does not wait for at all. */
export function waitCandidates({ weakLink }: FixContext): Candidate[] {
  if (weakLink?.unit.controller !== "flux" || weakLink.check.origin === "built-in") return [];
  const { unit, ref, check } = weakLink;
  if (flagAt(unit.definition, "spec", "install", "disableWait"))
    return [
      {
        kind: "wait",
        title: say`Let ${unit.ref} wait for its install.`,
        ...setting(unit, ["install", "disableWait"], false),
      },
    ];
  if (check.origin !== "none" || kindKey(unit.ref) !== KIND.kustomization) return [];
  const entry = {
    apiVersion: apiVersionOf(ref.group, weakLink.version),
    kind: ref.kind,
    name: ref.name,
    namespace: ref.namespace,
  };
  const one: Candidate = {
    kind: "wait",
    title: say`Add ${ref} to the healthChecks of ${unit.ref}.`,
    ...listing(unit, "healthChecks", entry),
  };
  const all: Candidate = { kind: "wait", title: say`Set wait: true on ${unit.ref}.`, ...setting(unit, ["wait"], true) };
  // `wait` would switch off the checks that are listed.
  return itemsAt(unit.definition, "spec", "healthChecks").length > 0 ? [one] : [all, one];
}

/** Endless retries are the weaker fallback, for a HelmRelease that one lost race would stall. */
export function releaseRetryCandidates({ consumer: { unit } }: FixContext): Candidate[] {
  if (kindKey(unit.ref) !== KIND.helmRelease || unit.retry.limit === Infinity) return [];
  return [
    {
      kind: "endless-retries",
      title: say`Let ${unit.ref} retry its install without limit (install.remediation.retries: -1).`,
      caution: say`The race remains, and heals itself. Each retry uninstalls the release first.`,
      ...setting(unit, ["install", "remediation", "retries"], -1),
    },
  ];
}

function dependency(on: Ref, from: Ref) {
  return on.namespace === from.namespace ? { name: on.name } : { name: on.name, namespace: on.namespace };
}

export function dependsOnCandidates({ consumer, provider }: FixContext): Candidate[] {
  return [KIND.helmRelease, KIND.kustomization].flatMap((kind) => {
    const [needing, giving] = [linkIn(kind, consumer)?.unit, linkIn(kind, provider)?.unit];
    if (!needing || !giving || needing === giving || needing.dependsOn.some(({ unit }) => unit === giving)) return [];
    if (holdsCrdOf(needing, giving)) return [];
    const title = say`Add ${giving.ref} to the dependsOn of ${needing.ref}.`;
    return [{ kind: "depends-on", title, ...listing(needing, "dependsOn", dependency(giving.ref, needing.ref)) }];
  });
}

export function splitCandidates({ consumer, consumers, provider }: FixContext): Candidate[] {
  const holder = linkIn(KIND.kustomization, consumer)?.unit;
  const giving = holdersOf(provider).find(({ unit }) => unit === holder);
  if (!holder || !giving) return [];
  // The other kinds of the same API wait for the same provider, and one split should serve them all.
  const groups = new Set(consumers.filter(({ unit }) => unit === holder).map(({ ref }) => ref.group));
  const isBuiltIn = (group: string) => !group.includes(".") || /\.(k8s|fluxcd)\.io$/.test(group);
  const alike = resourcesOf(holder).filter(
    ({ ref }) => groups.has(ref.group) && !isBuiltIn(ref.group) && ref.group !== giving.ref.group,
  );
  const moves = [...new Set([...consumers.flatMap(holdersOf).filter(({ unit }) => unit === holder), ...alike])];
  if (moves.includes(giving)) return [];
  const prunes = flagAt(holder.definition, "spec", "prune");
  return [
    {
      kind: "split",
      title: say`Split ${namesOf(moves)} into a Kustomization of its own, with dependsOn on ${holder.ref}.`,
      caution: prunes
        ? say`On a running cluster, ${holder.ref} prunes what leaves it before the new Kustomization makes it again. To prevent that, first commit the annotation kustomize.toolkit.fluxcd.io/prune: disabled on those objects.`
        : undefined,
      moves,
      edit(tree) {
        for (const resource of moves) tree.locate(resource);
        const { folder, name } = placeBeside(tree, holder, textAt(holder.definition, "spec", "path"), "resources");
        const copy = copyOf(tree, holder, name, INHERITED_FIELDS);
        tree.addAfter(holder, {
          ...copy,
          spec: { ...copy.spec, path: `./${folder}`, dependsOn: [{ name: holder.ref.name }] },
        });
        moveObjects(tree, moves, folder);
      },
    },
  ];
}
