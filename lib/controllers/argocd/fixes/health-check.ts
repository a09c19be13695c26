import { instanceFor } from "../settings/instance-for";
import { byIdentity, memoize } from "@/lib/base/collections";
import type { Candidate } from "@/lib/controllers/fixes/candidate";
import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import { say } from "@/lib/model/message";
import { kindKey, parseKindKey, type Ref } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import { type Carrier, writtenCarrier } from "./chart-values";
import { conditionsScript, STRICT_APPLICATION_SCRIPT } from "./health-scripts";
import { type CheckEntry, checkSnippet, installCheck } from "./install-check";
import { readyConditionsOf } from "@/lib/controllers/fixes/ready-conditions";
import type { FixContext } from "@/lib/controllers/fixes/fix-context";
import { traitsOf } from "@/lib/model/rule-traits";

const NEVER_SYNCED = say`An Application that never becomes Synced, as when a controller rewrites one of its fields, now holds the gate for good.`;

const leakingKinds = byIdentity((report: Report) => {
  const links = report.findings.flatMap(
    (finding) => (traitsOf(finding).order?.isDeclared && report.problems(finding.id)[0]?.weakLink) || [],
  );
  return [...new Set(links.map(({ kind }) => kind))];
});

const carrierIn = byIdentity((estate: Estate) => memoize((carrier: Carrier) => writtenCarrier(carrier, estate)));

/** One wildcard serves a group in which several kinds leak, if every kind of it that is in use would pass it. */
function takesWildcard({ report }: FixContext, ref: Ref): boolean {
  const kinds = new Set(leakingKinds(report).filter((kind) => parseKindKey(kind).group === ref.group));
  const inUse = () =>
    report
      .healthChecks()
      .map(({ kind }) => kind)
      .filter((kind) => parseKindKey(kind).group === ref.group);
  const reportsReady = (kind: string) => readyConditionsOf({ ...ref, ...parseKindKey(kind) })?.types.join() === "Ready";
  return kinds.size > 1 && inUse().every((kind) => kinds.has(kind) && reportsReady(kind));
}

export function healthCheckCandidates(context: FixContext): Candidate[] {
  const { weakLink, estate } = context;
  if (!weakLink || kindKey(weakLink.unit.ref) !== KIND.application) return [];
  const { ref } = weakLink;
  const conditions = readyConditionsOf(ref);
  const script =
    weakLink.kind === KIND.application ? STRICT_APPLICATION_SCRIPT : conditions && conditionsScript(conditions.types);
  if (!script) return [];
  const carrier = carrierIn(estate)(instanceFor(estate.argocd, weakLink.unit.definition).carrier);
  const until = conditions
    ? `it is ${conditions.types.join(" and ")}`
    : "it is Synced, Healthy and has finished its sync";
  const kinds = takesWildcard(context, ref) ? ["*", ref.kind] : [ref.kind];
  return kinds.map((kind) => {
    const entry: CheckEntry = { group: ref.group, kind, script };
    return {
      kind: "health-check",
      title: say`Give ${kindKey(entry)} a health check that stays Progressing until ${until}.`,
      caution: weakLink.kind === KIND.application ? NEVER_SYNCED : conditions?.caution,
      snippet: checkSnippet(carrier, entry),
      edit: (tree) => installCheck(tree, carrier, entry),
    };
  });
}
