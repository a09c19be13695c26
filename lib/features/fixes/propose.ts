import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import type { Report } from "@/lib/model/report";
import type { Candidate } from "@/lib/controllers/fixes/candidate";
import { candidatesOf } from "@/lib/controllers/proposers";
import { yamlLike } from "@/lib/kube/editing/text/yaml-file";
import type { FixKind, SettingChange } from "@/lib/model/fix";
import { traitsOf } from "@/lib/model/rule-traits";

/** Smallest change first. */
const KINDS: readonly FixKind[] = [
  "skip-dry-run",
  "wave",
  "wait",
  "health-check",
  "depends-on",
  "wait-job",
  "crd-application",
  "split",
  "endless-retries",
];

function candidateOf({ title, caution, target, path, value }: SettingChange): Candidate {
  const snippet = yamlLike(
    "",
    path.reduceRight<object>((inner, key, index) => ({ [key]: index === path.length - 1 ? value : inner }), {}),
  );
  return { kind: "setting", title, caution, snippet, edit: (tree) => tree.set(target, path, value) };
}

/** The changes worth trying for a finding, of the kinds that its rule lists. */
export function propose(finding: Finding, report: Report, estate: Estate): Candidate[] {
  const problems = report.problems(finding.id);
  const [first] = problems;
  if (!first) return (report.settings?.(finding.id) ?? []).map(candidateOf);
  // Another provider of the same finding gets its turn once this one is dealt with.
  const alike = problems.filter(({ provider }) => provider.unit === first.provider.unit);
  const context = { ...first, consumers: [...new Set(alike.map(({ consumer }) => consumer))], estate, report };
  const { fixes = [] } = traitsOf(finding);
  return KINDS.filter((kind) => fixes.includes(kind)).flatMap((kind) => candidatesOf(kind, context));
}
