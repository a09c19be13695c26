/* Which findings can be worked on side by side. */
import type { Finding } from "@/lib/model/finding";
import { refKey } from "@/lib/model/ref";
import { type Analysis, findingsById } from "./compare";

/** A finding to fix, with the keys of its two sides: units, or resources where one unit holds both. */
export interface Target {
  finding: Finding;
  needing: string[];
  giving: string[];
}

export function targetOf(finding: Finding, analyses: Analysis[]): Target {
  const [needing, giving] = [new Set<string>(), new Set<string>()];
  for (const { report } of findingsById(analyses).get(finding.id) ?? [])
    for (const { consumer, provider } of report.problems(finding.id)) {
      const isInside = consumer.unit === provider.unit;
      needing.add(refKey(isInside ? consumer.ref : consumer.unit.ref));
      giving.add(refKey(isInside ? provider.ref : provider.unit.ref));
    }
  return { finding, needing: [...needing], giving: [...giving] };
}

/**
 * As many as have no consumer in common, and none that is another's provider. A provider that is not yet `tried`
 * gets only one of its findings in, since the fix for that one may cure them all.
 */
export function independent(targets: Target[], tried: ReadonlySet<string>): Target[] {
  const [consumers, providers] = [new Set<string>(), new Set<string>()];
  return targets.filter(({ needing, giving }) => {
    if (needing.some((key) => consumers.has(key) || providers.has(key))) return false;
    if (giving.some((key) => consumers.has(key) || (providers.has(key) && !tried.has(key)))) return false;
    for (const key of needing) consumers.add(key);
    for (const key of giving) providers.add(key);
    return true;
  });
}
