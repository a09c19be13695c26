import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { addTo } from "@/lib/base/collections";
import { groupOfCrdName } from "@/lib/kube/crd";
import { NO_CHECK, type Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { countOf, mention, say } from "@/lib/model/message";
import { makeRef, refOf } from "@/lib/model/ref";
import type { NodeReport, Role } from "@/lib/model/report";
import { matchesPattern } from "@/lib/model/selector";
import { resourcesOf, waveId, type Resource, type Unit } from "@/lib/model/unit";
import { PACKAGE_KINDS } from "../needs/package-offers";
import { actualOf } from "@/lib/kube/readiness/actual";
import { worstOf } from "@/lib/kube/readiness/verdict";
import { isResource } from "../rules/shared/finding-draft";
import type { Diagnostic } from "../rules/shared/rule";
import type { Cell, Tracker } from "../status/cells";
import { observe } from "../status/observation";
import { actualOfResource } from "../status/unit-actual";
import { holdersOf } from "@/lib/model/unit-tree";
import { nodeId } from "./node-id";
import { awaitedIn } from "./unit-order";

const INSTALLERS: readonly string[] = [
  KIND.operatorGroup,
  KIND.catalogSource,
  KIND.apiService,
  KIND.validatingWebhook,
  KIND.mutatingWebhook,
];

/** A resource's lane and the API groups that it brings. A unit takes the lane of what it installs. */
const partOf: Cell<Resource, { role: Role; provides: string[] }> = (resource, tracker) => {
  const { kind, ref, child } = resource;
  const operator = tracker.structure.operators.get(resource);
  if (operator) return { role: "operator", provides: operator.groups };
  if (kind === KIND.crd || kind === KIND.xrd) return { role: "crd", provides: [groupOfCrdName(ref.name)] };
  if (!child)
    return {
      role: INSTALLERS.includes(kind) ? "operator" : isKubernetesGroup(ref.group) ? "other" : "custom-resource",
      provides: [],
    };
  return partOfAll(resourcesOf(child), tracker);
};

function partOfAll(resources: readonly Resource[], tracker: Tracker): { role: Role; provides: string[] } {
  const parts = resources.filter(({ kind }) => !INSTALLERS.includes(kind)).map((inner) => partOf(inner, tracker));
  const role = (["operator", "crd", "custom-resource"] as const).find((candidate) =>
    parts.some((part) => part.role === candidate),
  );
  return { role: role ?? "other", provides: [...new Set(parts.flatMap((part) => part.provides))] };
}

export const roleOfUnit: Cell<Unit, Role> = (unit, tracker) =>
  partOfAll(
    resourcesOf(unit).filter(({ child }) => !child),
    tracker,
  ).role;

function awaitsOf({ child }: Resource, tracker: Tracker): NodeReport["awaits"] {
  const setsItsOwn = child && CONTROLLERS[child.controller].checksAreSetPer === "unit";
  return setsItsOwn ? tracker.read(awaitedIn, child).awaits : undefined;
}

/** How each resource, and each unit around it, figures in some findings. */
export class Marks {
  readonly #findings = new Map<Resource, string[]>();
  readonly #marks = new Map<Resource, NodeReport["mark"]>();

  /** The diagnostics come worst first, so a resource's first mark stands. */
  constructor(diagnostics: readonly Diagnostic[], live: boolean) {
    for (const { rule, finding, draft } of diagnostics) {
      const { id, severity, when } = finding;
      const marks = severity !== "note" && (when === "now" || !live);
      const subjects = new Set(draft.subjects.filter(isResource).flatMap(holdersOf));
      const causes = new Set(draft.culprit ? holdersOf(draft.culprit) : []);
      for (const resource of new Set([...causes, ...subjects])) {
        addTo(this.#findings, resource, id);
        const isCause = causes.has(resource) && (resource === draft.culprit || !subjects.has(resource));
        if (marks && !this.#marks.has(resource))
          this.#marks.set(resource, {
            as: isCause ? "cause" : rule.traits.runsAhead ? "ran-ahead" : "subject",
            severity,
          });
      }
    }
  }

  of(resource: Resource): Pick<NodeReport, "mark" | "findings"> {
    return { mark: this.#marks.get(resource), findings: this.#findings.get(resource) ?? [] };
  }
}

function statusOf(resource: Resource, tracker: Tracker): Pick<NodeReport, "believed" | "actual" | "result"> {
  if (tracker.estate.clusters.size === 0) return {};
  const { sync, resources } = tracker.read(observe, resource.unit);
  const observed = resources.get(resource);
  const result = sync.results.get(resource);
  return {
    believed: resource.inferred ? undefined : observed?.believed,
    actual:
      resource.child || resource.inferred || !observed ? tracker.read(actualOfResource, resource) : observed.actual,
    result: result && { ...result, message: result.message ? [mention(resource.ref, result.message)] : undefined },
  };
}

export function nodeOf(resource: Resource, marks: Marks, tracker: Tracker): NodeReport {
  const { role, provides } = resource.child ? tracker.read(partOf, resource) : partOf(resource, tracker);
  return {
    id: nodeId(resource),
    ref: resource.ref,
    unit: resource.unit.id,
    wave: waveId(resource.wave),
    role,
    source: resource.source,
    hook: resource.hook,
    inferred: resource.inferred ? "from the catalog" : resource.implicit ? "made by CreateNamespace" : undefined,
    hoistedFrom: resource.hoistedFrom,
    child: resource.child?.id,
    awaits: awaitsOf(resource, tracker),
    provides: provides.length > 0 ? provides : undefined,
    check: resource.check,
    ...statusOf(resource, tracker),
    ...marks.of(resource),
  };
}

function crdsActual(groups: readonly string[], cluster: string, { live }: Tracker): Actual {
  const tracker = live.cluster(cluster);
  const crds = tracker
    .list(KIND.crd, "")
    .filter(({ metadata }) => groups.some((group) => matchesPattern(group, groupOfCrdName(metadata.name))));
  const worst = worstOf(crds.map((crd) => actualOf(refOf(crd, cluster), live)));
  if (!worst)
    return {
      state: tracker.knows(KIND.crd) ? "absent" : "unknown",
      summary: say`the operator has not made them yet`,
      evidence: [],
    };
  return worst.state === "ready"
    ? { state: "ready", summary: say`${countOf(crds.length, "CRD is", "CRDs are")} established`, evidence: [] }
    : worst;
}

export const madeCrdsId = (operator: Resource) => `${nodeId(operator)}~crds`;

/** The CRDs that a package brings at run time, as a node of their own. */
export function madeCrdsOf(operator: Resource, tracker: Tracker): NodeReport | undefined {
  const groups = PACKAGE_KINDS.includes(operator.kind) ? tracker.structure.operators.get(operator)?.groups : undefined;
  if (!groups?.[0]) return undefined;
  return {
    id: madeCrdsId(operator),
    ref: makeRef(
      "apiextensions.k8s.io",
      "CustomResourceDefinition",
      undefined,
      `*.${groups[0].replace("*.", "")}`,
      operator.ref.cluster,
    ),
    unit: operator.unit.id,
    wave: waveId(operator.wave),
    role: "crd",
    inferred: "made by the operator",
    provides: groups,
    check: NO_CHECK,
    actual: tracker.estate.clusters.size > 0 ? crdsActual(groups, operator.unit.cluster, tracker) : undefined,
    findings: [],
  };
}
