import { addTo } from "@/lib/base/collections";
import type { Story } from "@/lib/model/finding";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { isResource } from "../rules/shared/finding-draft";
import type { Diagnostic } from "../rules/shared/rule";
import type { Cell, Tracker } from "../status/cells";
import { observe } from "../status/observation";

/** The unit whose sync a finding has stopped. What that holds up changes with its status. */
export function stoppedUnitOf({ rule, draft, finding }: Diagnostic): Unit | undefined {
  return finding.when === "now" && rule.holdsUp === "later-waves" ? draft.unit : undefined;
}

/** What waits behind a sync that has stopped: everything that it has not got to. */
function notReached(unit: Unit, tracker: Tracker): Resource[] {
  const { sync, resources } = tracker.read(observe, unit);
  const reached = Math.max(
    -1,
    ...new Set([...sync.results].filter(([, result]) => !result.atDryRun).map(([{ wave }]) => wave.step)),
  );
  return sync.phase === "succeeded"
    ? []
    : resourcesOf(unit).filter(
        (resource) => resource.wave.step > reached && !resource.wave.onlyOnFailure && !resources.get(resource)?.exists,
      );
}

const consumersByProvider: Cell<undefined, Map<Resource, Resource[]>> = (_, { structure }) => {
  const consumers = new Map<Resource, Resource[]>();
  for (const { consumer, offers } of structure.needs)
    for (const { resource } of offers) addTo(consumers, resource, consumer);
  return consumers;
};

export function heldUpBy(diagnostics: readonly Diagnostic[], tracker: Tracker): Story["heldUp"] {
  const resources = new Set<Resource>();
  const units = new Set<Unit>();
  const culprits = new Set(diagnostics.flatMap(({ draft }) => draft.culprit ?? []));
  for (const diagnostic of diagnostics) {
    const { heldUnits = [], unit, subjects } = diagnostic.draft;
    const stopped = stoppedUnitOf(diagnostic);
    for (const held of [...heldUnits, ...(unit ? [unit] : [])]) units.add(held);
    for (const subject of [...subjects.filter(isResource), ...(stopped ? notReached(stopped, tracker) : [])])
      if (!culprits.has(subject)) resources.add(subject);
  }
  if (diagnostics.some(({ rule }) => rule.holdsUp === "consumers"))
    for (const culprit of culprits)
      for (const consumer of tracker.read(consumersByProvider, undefined).get(culprit) ?? []) resources.add(consumer);
  for (const { unit, child } of resources) units.add(child ?? unit);
  return { units: [...units].map(({ id }) => id).sort(), resources: resources.size };
}
