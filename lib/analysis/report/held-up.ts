import { addTo } from "@/lib/base/collections";
import type { Story } from "@/lib/model/finding";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { isResource, type Result } from "../rules/draft";
import type { Cell, Tracker } from "../status/cells";
import { observe } from "../status/observation";

/** The unit whose sync a finding has stopped. What that holds up changes with its status. */
export function stoppedUnitOf({ draft, finding }: Result): Unit | undefined {
  const stops = finding.when === "now" && ["early-wave", "unmet-need", "stuck-sync"].includes(finding.rule);
  return stops ? draft.unit : undefined;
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

export function heldUpBy(results: readonly Result[], tracker: Tracker): Story["heldUp"] {
  const resources = new Set<Resource>();
  const units = new Set<Unit>();
  const culprits = new Set(results.flatMap(({ draft }) => draft.culprit ?? []));
  for (const result of results) {
    const { heldUnits = [], unit, subjects } = result.draft;
    const stopped = stoppedUnitOf(result);
    for (const held of [...heldUnits, ...(unit ? [unit] : [])]) units.add(held);
    for (const subject of [...subjects.filter(isResource), ...(stopped ? notReached(stopped, tracker) : [])])
      if (!culprits.has(subject)) resources.add(subject);
  }
  if (results.some(({ finding }) => finding.rule === "operator-down" || finding.rule === "operator-stuck"))
    for (const culprit of culprits)
      for (const consumer of tracker.read(consumersByProvider, undefined).get(culprit) ?? []) resources.add(consumer);
  for (const { unit, child } of resources) units.add(child ?? unit);
  return { units: [...units].map(({ id }) => id).sort(), resources: resources.size };
}
