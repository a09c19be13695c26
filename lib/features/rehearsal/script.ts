import { addTo } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import type { Resource, Unit } from "@/lib/model/unit";
import { judgeChange } from "@/lib/analysis/analyze-change";
import type { Change } from "@/lib/analysis/change/change";
import { runningIn } from "@/lib/analysis/change/change-needs";
import { convergedStructureOf } from "@/lib/analysis/change/sides";
import type { Running } from "@/lib/analysis/order/events";
import type { Message } from "@/lib/model/message";
import type { Need } from "@/lib/analysis/needs/need";
import { isHoisted } from "@/lib/analysis/order/placement";
import { reportOf } from "@/lib/analysis/report/report";
import { Pass } from "@/lib/analysis/status/pass";
import { buildStructure, consumingUnit, type Structure } from "@/lib/analysis/structure/structure";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { traitsOf } from "@/lib/model/rule-traits";
import type { Pace } from "@/lib/model/simulation";

export interface UnitScript {
  pace: Pace;
  /** By step, in the order of their apply. */
  steps: Resource[][];
  /** What it waits for before it starts, and before it counts as done. */
  before: Need[];
  after: Need[];
  /** A dependency that does not exist. */
  lacks?: Ref;
}

/** An estate, arranged for being played any number of times. */
export interface Script {
  estate: Estate;
  structure: Structure;
  report: Report;
  units: ReadonlyMap<Unit, UnitScript>;
  /** The needs for want of which a resource is refused, and those without which it does not become ready. */
  toBeApplied: ReadonlyMap<Resource, Need[]>;
  toBeReady: ReadonlyMap<Resource, Need[]>;
  /** Resources whose kind is known to be missing. Where it may come from outside, it is taken to be there. */
  unserved: ReadonlySet<Resource>;
  /** By ref key: the resources that are refused whenever they are tried, each with the reason. */
  refused: ReadonlyMap<string, Message>;
  /** Absent for a rebuild. */
  change?: Change;
  /** What is on the cluster from the start. */
  running?: Running;
}

function stepsOf({ waves }: Unit): Resource[][] {
  const steps: Resource[][] = [];
  for (const { onlyOnFailure, step, resources } of waves)
    if (!onlyOnFailure) steps[step] = steps[step]?.concat(resources) ?? [...resources];
  return Array.from(steps, (resources = []) => resources.sort((a, b) => a.rank - b.rank));
}

function arranged(estate: Estate, structure: Structure, report: Report): Script {
  const units = new Map(
    structure.units.map((unit): [Unit, UnitScript] => [
      unit,
      { pace: CONTROLLERS[unit.controller].simulation.paceOf(unit), steps: stepsOf(unit), before: [], after: [] },
    ]),
  );
  const toBeApplied = new Map<Resource, Need[]>();
  const toBeReady = new Map<Resource, Need[]>();
  for (const need of structure.needs) {
    const { strength, registration, consumer, moment, type } = need;
    if ((strength !== "hard" && !registration) || isHoisted(need)) continue;
    if (consumer.child && (moment === "start" || type === "wait"))
      units.get(consumingUnit(need))?.[moment === "start" ? "before" : "after"].push(need);
    else addTo(moment === "ready" ? toBeReady : toBeApplied, consumer, need);
  }

  const missing = new Set<string>();
  const refused = new Map<string, Message>();
  for (const { rule, severity, subjects, unit, cause, message } of report.findings) {
    if (severity === "note") continue;
    const { lacks } = traitsOf({ rule });
    if (lacks === "api") for (const subject of subjects) missing.add(refKey(subject));
    if (lacks === "admission" && severity === "error")
      for (const subject of subjects) refused.set(refKey(subject), message);
    const dependent = lacks === "unit" && unit ? structure.byId.get(unitId(unit)) : undefined;
    const script = dependent && units.get(dependent);
    if (script) script.lacks = cause;
  }
  const gaps = missing.size > 0 ? structure.gaps.map(({ consumer }) => consumer) : [];
  const unserved = new Set(gaps.filter(({ ref }) => missing.has(refKey(ref))));
  return { estate, structure, report, units, toBeApplied, toBeReady, unserved, refused };
}

/** For a rebuild from nothing. */
export function scriptOf(estate: Estate): Script {
  const structure = buildStructure(estate);
  return arranged(estate, structure, reportOf(new Pass(structure, estate)));
}

/** For the move from a cluster that has converged at `from` to `to` or, without that, for its teardown. */
export function changeScriptOf(from: Estate, to?: Estate): Script {
  const { change, structure, report } = judgeChange(from, to);
  return { ...arranged(to ?? from, structure, report), change, running: to ? runningIn(change) : () => "kept" };
}

/** The cluster as it is before a change, where the units that it deletes can still be seen. */
export function scriptBefore({ report }: Script, change: Change): Script {
  const script = arranged(change.before.estate, convergedStructureOf(change.before), { ...report, findings: [] });
  return { ...script, change, running: () => "kept" };
}
