import type { Need, NeedType } from "@/lib/analysis/needs/need";
import { chosenProviderOf, type NeedMatch } from "@/lib/analysis/order/need-match";
import type { Cell } from "@/lib/analysis/status/cells";
import { groupBy, once } from "@/lib/base/collections";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { SEVERITIES, type Severity } from "@/lib/model/finding";
import { KIND } from "@/lib/model/kinds";
import type { Unit } from "@/lib/model/unit";
import { groupByCause, type NeedGroup } from "./need-groups";

/** Needs that are an order in themselves, or that another rule reads. */
const NO_RACE: readonly NeedType[] = ["wait", "depends-on", "first-pod", "injector", "capability"];

export interface Race extends NeedMatch {
  severity: Severity;
}

/** The Kubernetes way: objects of one wave find each other in whatever order they come. */
function sortsItselfOut({ type, consumer, offers, moment }: Need): boolean {
  return (
    moment === "ready" &&
    type !== "operator" &&
    type !== "declared" &&
    offers.some(({ resource }) => resource.wave === consumer.wave)
  );
}

/** A check that reads only a child's health is fooled just for the seconds in which its first wave is applied. */
function leaksForAMoment({ order, offer }: NeedMatch): boolean {
  if (!order?.links.some(({ check }) => check.proves === "health")) return false;
  const weak = order.links.filter(({ check }) => check.proves !== "readiness");
  const fooled = weak.filter((link) => link !== offer.resource || offer.event !== "applied");
  return (
    fooled.length > 0 &&
    fooled.every(({ check }) => check.proves === "health") &&
    order.links.slice(1).every(({ wave }) => wave.step === 0)
  );
}

/** Losing it fails no apply, or none that the first retry would not mend, or too little is known to say. */
export function isHarmless({ need, offer: { resource, confidence }, order }: NeedMatch): boolean {
  const { unit, ref } = need.consumer;
  if (need.verdict === "unknown" || need.moment === "ready" || need.moment === "start") return true;
  // Whether such a webhook really catches a built-in kind turns on selectors that the catalog does not hold.
  if (need.type === "webhook" && confidence !== "certain" && isKubernetesGroup(ref.group)) return true;
  // CreateNamespace acts in the first moment of a sync, so one retry is enough.
  if (resource.implicit && resource.unit.automated && unit.retry.limit > 0 && order?.providerFirst !== false)
    return true;
  // Its own CRD is served by the first retry.
  return need.type === "crd" && resource.kind === KIND.crd && resource.unit === unit;
}

function severityOf(match: NeedMatch): Severity {
  const { need, order } = match;
  const { retry } = need.consumer.unit;
  if (isHarmless(match)) return "note";
  if (order?.providerFirst) return leaksForAMoment(match) ? "note" : "warning";
  return retry.limit === Infinity || (need.moment === "dry-run" && retry.dryRunIsEndless) ? "note" : "warning";
}

/**
 * CRDs that come apart from their operator, but behind the same gate and for the same consumers, are the same fault.
 * Their needs join the operator's group.
 */
function withCrdsJoined(groups: NeedGroup<Race>[]): NeedGroup<Race>[] {
  const gateOf = ({ matches: [{ order }] }: NeedGroup<Race>) => (order?.providerFirst ? order.earlier : undefined);
  const isForCrds = ({ matches }: NeedGroup<Race>) => matches.every(({ need }) => need.type === "crd");
  const rank = ({ matches: [{ severity }] }: NeedGroup<Race>) => SEVERITIES.indexOf(severity);
  const byUnit = once(() => groupBy(groups, ({ unit }) => unit));
  const covers = (install: NeedGroup<Race>, crds: NeedGroup<Race>) => {
    if (gateOf(install) !== gateOf(crds) || rank(install) > rank(crds)) return false;
    const served = new Set(install.matches.flatMap(({ need }) => (need.type === "operator" ? need.consumer : [])));
    return crds.matches.every(({ need }) => served.has(need.consumer));
  };
  return groups.filter((group) => {
    const rivals = gateOf(group) && isForCrds(group) ? byUnit().get(group.unit) : undefined;
    const install = rivals?.find((other) => covers(other, group));
    if (install) install.matches = [...install.matches, ...group.matches];
    return !install;
  });
}

/** A unit's needs that are neither guaranteed nor deadlocked, by cause. `leaky-gate` and `unordered` share them out. */
export const racesIn: Cell<Unit, NeedGroup<Race>[]> = (unit, { structure }) => {
  const races: Race[] = [];
  for (const need of structure.needsOf(unit)) {
    if (
      need.verdict === "guaranteed" ||
      need.quiet ||
      NO_RACE.includes(need.type) ||
      need.isConsumerStuck ||
      sortsItselfOut(need)
    )
      continue;
    const { offer, order } = chosenProviderOf(need);
    races.push({ need, offer, order, severity: severityOf({ need, offer, order }) });
  }
  return withCrdsJoined(groupByCause(races, ({ severity }) => SEVERITIES.indexOf(severity)));
};
