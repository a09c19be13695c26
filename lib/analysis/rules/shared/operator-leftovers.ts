import { byContent, type Tracker } from "@/lib/analysis/status/cells";
import { reportedOf } from "@/lib/analysis/status/reported";
import { capitalised, consumersPhrase, operatorWords } from "@/lib/analysis/wording/phrases";
import { groupBy } from "@/lib/base/collections";
import { entriesServing } from "@/lib/kube/catalog/operators";
import { kubectlOn } from "@/lib/kube/readiness/commands";
import { crdOfKind } from "@/lib/kube/readiness/crd-lookup";
import { deletedAt } from "@/lib/kube/readiness/deletion";
import { operatorWorkloads, seesAllWorkloads } from "@/lib/kube/readiness/operator-workloads";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { conditionsOf, type KubeObject } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { clusterOf, refOf, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { FindingDraft } from "./finding-draft";

/** The key is `<operator's id>@<cluster>`. Every unit with resources of the operator shares the one search. */
const isGone = byContent<string, boolean>((key, { live }) => {
  const at = key.indexOf("@");
  const cluster = live.cluster(key.slice(at + 1));
  return seesAllWorkloads(cluster) && operatorWorkloads({ id: key.slice(0, at) }, cluster).length === 0;
});

/** A cloud runs some operators outside the cluster. Their CRDs bear no mark of a chart or a GitOps controller. */
function cameWithAnInstall({ metadata: { labels, annotations } }: KubeObject): boolean {
  return Object.keys({ ...labels, ...annotations }).some((key) =>
    /^(app\.kubernetes\.io\/instance|(meta\.)?helm\.sh\/|argocd\.|\w+\.toolkit\.fluxcd\.io\/|operators\.coreos\.com\/)/.test(
      key,
    ),
  );
}

/** The CRD and the id of the operator that once reconciled objects of this kind, if no workload of it is left. */
function removedOperatorOf(ref: Ref, tracker: Tracker): { id: string; crd: Ref } | undefined {
  const entries = entriesServing(ref.group, ref.kind);
  const operator = entries.find(({ images, controllerless }) => images && !controllerless);
  if (!operator || !entries.every(({ id }) => tracker.read(isGone, `${id}@${clusterOf(ref)}`))) return undefined;
  const crd = crdOfKind(ref, tracker.live.cluster(clusterOf(ref)));
  return crd && cameWithAnInstall(crd) ? { id: operator.id, crd: refOf(crd, ref.cluster) } : undefined;
}

/** A dump may lack workloads that the controller sees. */
function isVouchedFor(unit: Unit, tracker: Tracker): boolean {
  const reported = tracker.read(reportedOf, unit);
  const hasWorkload = resourcesOf(unit).some(({ kind }) => SERVER_KINDS.includes(kind));
  return hasWorkload && reported?.means === "well" && reported.seesDrift === true;
}

/** Resources whose operator has been removed. Their last status stays, so they look well for good. */
export function orphansIn(unit: Unit, tracker: Tracker): FindingDraft[] {
  const managed = new Set(
    tracker.structure
      .needsOf(unit)
      .filter(({ type }) => type === "operator")
      .map(({ consumer }) => consumer.kind),
  );
  const definers = new Map(
    tracker.structure
      .needsOf(unit)
      .flatMap(({ type, consumer, offers: [offer] }) =>
        type === "crd" && offer ? [[consumer.kind, offer.resource.unit] as const] : [],
      ),
  );
  const wasReconciled = ({ ref }: Resource) => {
    const object = tracker.live.get(ref);
    return object !== undefined && deletedAt(object) === undefined && conditionsOf(object).length > 0;
  };
  const custom = resourcesOf(unit).filter(
    ({ ref, kind, child }) => ref.group.includes(".") && !child && !managed.has(kind),
  );
  const orphans = [...groupBy(custom, ({ kind }) => kind).values()].flatMap((ofKind) => {
    const operator = removedOperatorOf(ofKind[0].ref, tracker);
    const definer = definers.get(ofKind[0].kind);
    if (operator && definer && definer !== unit && isVouchedFor(definer, tracker)) return [];
    return operator ? ofKind.filter(wasReconciled).map((resource) => ({ resource, ...operator })) : [];
  });
  return [...groupBy(orphans, ({ id }) => id)].map(([id, [first, ...others]]): FindingDraft => {
    const subjects: [Resource, ...Resource[]] = [first.resource, ...others.map(({ resource }) => resource)];
    // While a unit still applies the CRDs, the operator may be a private build or run elsewhere. A dump without the
    // controller's own Deployments may be of a few namespaces only.
    const isCertain =
      !subjects.some(({ kind }) => definers.has(kind)) &&
      (unit.cluster !== clusterOf(unit.ref) ||
        tracker.live.cluster(unit.cluster).list(KIND.deployment, unit.ref.namespace).length > 0);
    return {
      when: "now",
      severity: isCertain ? "error" : "warning",
      uncertain: isCertain ? undefined : true,
      reason: "operator-removed",
      unit,
      identity: `removed ${id}`,
      cause: first.crd,
      alsoAtFault: others.map(({ crd }) => crd),
      subjects,
      message: capitalised(say`${operatorWords(id)} is gone, while ${consumersPhrase(subjects, "remains", "remain")}.`),
      detail: say`No workload of it is on the cluster. Nothing renews, repairs or updates these resources, and their status is the last that it wrote.`,
      remedy: {
        advice: say`Install ${id} again, or remove its resources from Git. Those with a finalizer need it in order to go.`,
        command: kubectlOn("get", first.resource.ref, "-o", "yaml"),
      },
    };
  });
}
