/* Which findings can be worked on side by side. */
import type { Finding } from "@/lib/model/finding";
import { refKey } from "@/lib/model/ref";
import { type RootAnalysis, findingsById } from "./compare";

/** A finding to fix, with the keys of its consumers and providers: units, or resources where one unit holds both. */
export interface FixTarget {
  finding: Finding;
  consumerKeys: string[];
  providerKeys: string[];
}

export function targetOf(finding: Finding, analyses: RootAnalysis[]): FixTarget {
  const [consumerKeys, providerKeys] = [new Set<string>(), new Set<string>()];
  for (const { report } of findingsById(analyses).get(finding.id) ?? [])
    for (const { consumer, provider } of report.problems(finding.id)) {
      const isInside = consumer.unit === provider.unit;
      consumerKeys.add(refKey(isInside ? consumer.ref : consumer.unit.ref));
      providerKeys.add(refKey(isInside ? provider.ref : provider.unit.ref));
    }
  return { finding, consumerKeys: [...consumerKeys], providerKeys: [...providerKeys] };
}

/**
 * The targets that can share an analysis: no two have a consumer in common, and no consumer is another's provider.
 * A provider that is not yet `tried` gets only one of its findings in, since the fix for that one may cure them all.
 */
export function independentTargets(targets: FixTarget[], tried: ReadonlySet<string>): FixTarget[] {
  const [consumers, providers] = [new Set<string>(), new Set<string>()];
  return targets.filter(({ consumerKeys, providerKeys }) => {
    if (consumerKeys.some((key) => consumers.has(key) || providers.has(key))) return false;
    if (providerKeys.some((key) => consumers.has(key) || (providers.has(key) && !tried.has(key)))) return false;
    for (const key of consumerKeys) consumers.add(key);
    for (const key of providerKeys) providers.add(key);
    return true;
  });
}
