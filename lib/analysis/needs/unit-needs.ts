import { groupsProbedBy } from "@/lib/kube/catalog/contents";
import { byIdentity } from "@/lib/base/collections";
import type { Config } from "@/lib/model/config";
import { NO_CHECK } from "@/lib/model/health";
import { clusterOf, kindKey } from "@/lib/model/ref";
import { selects } from "@/lib/model/selector";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Context } from "./context";
import { need, nonEmpty, offer, type InferredNeed } from "./need";
import { DECLARED } from "./providers";
import { offersBehind } from "./wait-needs";

const rootStandIn = byIdentity((unit: Unit): Resource => ({
  ref: unit.ref,
  kind: kindKey(unit.ref),
  version: "",
  source: unit.source,
  unit,
  wave: { phase: "Root", wave: 0, label: "Root", step: -1, resources: [] },
  rank: 0,
  check: NO_CHECK,
  child: unit,
}));

/** A unit as a consumer or provider. A root is in no wave, so it gets a stand-in. */
export function selfOf(unit: Unit): Resource {
  return unit.self ?? rootStandIn(unit);
}

/** What a unit needs as a whole: its dependencies, what it waits for, and the APIs that its chart probes. */
export function unitNeeds(unit: Unit, contextOf: (cluster: string) => Context): InferredNeed[] {
  const needs: InferredNeed[] = [];
  const self = selfOf(unit);
  for (const { unit: dependency, check } of unit.dependsOn) {
    if (!dependency) continue;
    const event = !check || check.proves === "readiness" ? "done" : "applied";
    needs.push(need("depends-on", self, "start", [offer(selfOf(dependency), event, "dependsOn names it")]));
    if (check?.proves === "unknown")
      needs.push(
        need("wait", self, "start", [offer(selfOf(dependency), "done", "its readyExpr may wait for it", "guess")], {
          strength: "tentative",
        }),
      );
  }
  for (const wanted of unit.waitsFor)
    for (const awaited of offersBehind(wanted, contextOf(clusterOf(wanted))))
      needs.push(need("wait", self, "ready", [awaited], { wanted }));
  const probed = new Set([
    ...(unit.probedApis ?? []).map((api) => api.split("/")[0]),
    ...unit.unread.flatMap(groupsProbedBy),
  ]);
  for (const group of probed) {
    const offers = nonEmpty(
      contextOf(unit.cluster).providers.all.filter(
        (candidate) => candidate.provides === "crd" && candidate.group === group,
      ),
    );
    if (offers && offers.every(({ resource }) => resource.unit !== unit))
      needs.push(need("capability", self, "start", offers, { strength: "soft" }));
  }
  return needs;
}

export function declaredNeeds(resources: readonly Resource[], config: Config): InferredNeed[] {
  return config.needs.flatMap(({ consumer, provider, moment }) => {
    const providers = resources.filter(({ ref }) => selects(provider, ref));
    return resources
      .filter(({ ref }) => selects(consumer, ref))
      .flatMap((resource) => {
        const local = providers.filter(
          (candidate) =>
            candidate !== resource &&
            (provider.cluster !== undefined || candidate.ref.cluster === resource.ref.cluster),
        );
        const offers = nonEmpty(local.map((candidate) => offer(candidate, "ready", DECLARED)));
        return offers ? [need("declared", resource, resource.child ? "start" : moment, offers)] : [];
      });
  });
}
