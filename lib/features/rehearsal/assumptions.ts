import { KIND } from "@/lib/model/kinds";
import { flagAt, textAt } from "@/lib/model/kube";
import { countOf, mention, say, type Message } from "@/lib/model/message";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { consumingUnit } from "@/lib/analysis/structure/structure";
import { isOpaque } from "@/lib/analysis/order/unread-units";
import { textOf } from "@/lib/view/to-text";
import { USUAL } from "./timing";
import { spanText } from "./words";
import type { World } from "./world";

const MOST_NAMED = 3;

/** A sentence about some things, which names the first few. None if there are none. */
function about(names: readonly string[], tell: (list: string) => string): string[] {
  const distinct = [...new Set(names)];
  const rest = distinct.length - MOST_NAMED;
  const list = `${distinct.slice(0, MOST_NAMED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
  return distinct.length > 0 ? [tell(list)] : [];
}

const TIMES =
  `An operator is ready ${spanText(USUAL.operator)} after it has all that it needs, another workload or a Job after ` +
  `${spanText(USUAL.workload)}, and a custom resource after ${spanText(USUAL.other)}. Real times differ.`;

const DELETIONS = [
  `An object is gone ${spanText(USUAL.deletion)} after it is deleted, unless it waits for others. No apply waits for a deletion.`,
  "A finalizer that can lose a race with its operator does. A deletion that may happen does, and is approved at once.",
];

/** All that the rehearsal could not know, and what it took in its place. */
export function assumptionsOf(world: World): string[] {
  const { script, scenario } = world;
  const { structure, report, unserved } = script;
  const units = script.change?.changed.map(({ unit }) => unit) ?? structure.units;
  const resources = units.flatMap(resourcesOf);
  const named = (message: Message) => textOf(message);
  const unitNames = (test: (unit: Unit) => unknown) => units.filter(test).map(({ ref }) => named(say`${ref}`));
  const knots = new Set([...structure.cycles.keys()].map(consumingUnit));
  const reinstalls = (unit: Unit) =>
    unit.retry.dryRunIsEndless &&
    world
      .unit(unit)
      .attempts.slice(0, -1)
      .some(({ failure }) => failure && !failure.atDryRun);
  const rootsUnread = report.unresolved.filter(({ unit }) => !unit).length;
  return [
    ...(script.change?.when === "teardown" ? [] : [TIMES]),
    ...(script.change?.removals.size ? DELETIONS : []),
    ...(scenario.onlyFaults
      ? ["Other faults would stop the rebuild before this race. They are taken to be fixed."]
      : about(
          unitNames((unit) => knots.has(unit)),
          (list) => `Nobody steps in to break the cycle in ${list}, so what lies behind it is never tried.`,
        )),
    ...(scenario.catchesEarlyHealth
      ? ["A child Application is checked in the instant when it is Healthy only because so little of it exists."]
      : []),
    ...about(
      unitNames((unit) => isOpaque(unit) && unit.failures.length === 0),
      (list) => `What could not be read of ${list} needs nothing, and is ready at once.`,
    ),
    ...(rootsUnread > 0 ? [`${countOf(rootsUnread, "root or source")} that could not be read played no part.`] : []),
    ...about(
      resources.flatMap(({ inferred }) => inferred?.operator ?? []),
      (list) => `The unread sources of ${list} hold what the catalog says.`,
    ),
    ...about(
      structure.gaps
        .filter(({ consumer }) => !unserved.has(consumer))
        .map(({ consumer: { ref } }) => named([mention(ref, ref.group)])),
      (list) => `These APIs have no provider in sight, and are there from the start: ${list}.`,
    ),
    ...about(
      unitNames((unit) => !script.units.get(unit)?.lacks && unit.dependsOn.some((dependency) => !dependency.unit)),
      (list) => `The dependencies of ${list} that were not found are ready from the start.`,
    ),
    ...about(
      resources.filter(({ check }) => check.proves === "unknown" && !check.broken).map(({ kind }) => kind),
      (list) => `These kinds have a health check that cannot be judged, and pass at once: ${list}.`,
    ),
    ...about(
      structure.needs
        .filter(({ strength }) => strength === "tentative")
        .map(({ consumer }) => named(say`${consumer.ref}`)),
      (list) => `It cannot be told what ${list} waits for, so it does not wait.`,
    ),
    ...about(
      unitNames(({ assumed }) => assumed),
      (list) => `No parent was found for Applications that carry waves, so ${list} stands for it.`,
    ),
    ...about(
      unitNames(({ automated }) => !automated),
      (list) => `Someone syncs these by hand, once, as soon as they exist: ${list}.`,
    ),
    ...about(
      unitNames(({ definition }) => flagAt(definition, "spec", "suspend")),
      (list) => `These are suspended, and are played as if they were not: ${list}.`,
    ),
    ...about(
      resources
        .filter(
          ({ kind, object }) =>
            kind === KIND.subscription && textAt(object, "spec", "installPlanApproval") === "Manual",
        )
        .map(({ ref }) => named(say`${ref}`)),
      (list) => `The InstallPlan of ${list} is approved at once.`,
    ),
    ...about(unitNames(reinstalls), (list) => `The uninstall between two attempts of ${list} loses no progress.`),
    ...about(
      unitNames(({ contents }) => contents === "inventory"),
      (list) => `Git holds what the cluster now lists for ${list}.`,
    ),
  ];
}
