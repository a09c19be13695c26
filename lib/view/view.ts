import { dump } from "js-yaml";
import type { FindingsView, ManifestView, SearchView, StoriedFinding, UnitView } from "./views";
import type { ChangePlan } from "@/lib/model/change-plan";
import type { Finding, Story } from "@/lib/model/finding";
import type { KubeObject } from "@/lib/model/kube";
import type { HealthCheckUse, Report, ReportHead, ResourceHealth, UnitPlan, UnitSummary } from "@/lib/model/report";
import { redactManifest } from "@/lib/kube/redact/redact-manifest";
import { limitReport } from "./limit-report";
import { withContexts } from "./contexts";
import { memoize, once } from "@/lib/base/collections";
import { UNLIMITED, type Scope } from "./scope";
import { textConverter, textOf, type TextConverter } from "./to-text";

/** A Report as plain JSON, free of secrets. Parts are converted on first use; unchanged ones keep their identity. */
export interface View {
  head(): ReportHead;
  findings(): FindingsView;
  stories(): Story<string>[];
  units(): UnitSummary<string>[];
  detail(unit: string): UnitView | undefined;
  plan(): UnitPlan[];
  /** Set for a Report on a change or a teardown. A limited viewer gets none. */
  change(): ChangePlan | undefined;
  resources(): ResourceHealth[];
  healthChecks(): HealthCheckUse[];
  /** How many operators were judged from live state, whether or not a unit installs them. */
  operatorCount(): number;
  search(query: string, limit: number): SearchView["hits"];
  manifest(unit: string, node: string): ManifestView | undefined;
}

/** A converter remembers what it has converted, so reports with the same contexts share one. */
const converterFor = memoize((contexts: string) => {
  const byCluster = new Map(JSON.parse(contexts) as [string, string][]);
  return textConverter((message) => textOf(withContexts(message, byCluster)));
});

function wholeText({ clusters }: Report): TextConverter {
  return converterFor(JSON.stringify(clusters.flatMap(({ id, context }) => (context ? [[id, context]] : []))));
}

function yamlOf(object: KubeObject | undefined): string | undefined {
  if (!object) return undefined;
  return dump({ ...redactManifest(object), verdicts: undefined }, { noRefs: true, lineWidth: -1, skipInvalid: true });
}

const storied = new WeakMap<Finding<string>, StoriedFinding>();

function withStory(finding: Finding<string>, story: string): StoriedFinding {
  const last = storied.get(finding);
  const told = last?.story === story ? last : { ...finding, story };
  storied.set(finding, told);
  return told;
}

function findingsOf(report: Report, to: TextConverter): FindingsView {
  const stories = new Map<string, string>();
  for (const story of report.stories()) for (const id of story.findings) stories.set(id, story.id);
  const told = (finding: Finding) => withStory(to.finding(finding), stories.get(finding.id) ?? finding.id);
  return {
    findings: report.findings.map(told),
    ignored: report.ignored.map(({ finding, reason }) => ({ finding: told(finding), reason })),
  };
}

const ignoredAlarmsIn = ({ ignored }: Report) =>
  ignored.filter(({ finding }) => finding.when === "now" && finding.severity !== "note").length || undefined;

/** Why a unit was not read can quote a URL. */
function scrubbedPlan(plan: ChangePlan): ChangePlan {
  const units = plan.units.map((unit) => ({
    ...unit,
    unread: unit.unread && textOf([unit.unread]),
    waves: unit.waves.map((wave) => ({
      ...wave,
      resources: wave.resources.map((one) => (one.why ? { ...one, why: textOf([one.why]) } : one)),
    })),
  }));
  return { ...plan, units };
}

function convert(report: Report, to: TextConverter): View {
  return {
    head: once(() => ({ ...to.head(report), ignoredAlarms: ignoredAlarmsIn(report) })),
    findings: once(() => findingsOf(report, to)),
    stories: once(() => report.stories().map(to.story)),
    units: once(() => report.units().map(to.unit)),
    detail(unit) {
      const detail = report.detail(unit);
      return detail && to.detail(detail);
    },
    plan: () => report.plan(),
    change: once(() => report.change && scrubbedPlan(report.change)),
    resources: () => report.resources(),
    healthChecks: once(() => report.healthChecks().map((use) => ({ ...use, check: to.check(use.check) }))),
    operatorCount: () => report.operators().length,
    search: (query, limit) => report.search(query, limit),
    manifest(unit, node) {
      const objects = report.objects(unit, node);
      return objects && { wanted: yamlOf(objects.wanted), live: yamlOf(objects.live) };
    },
  };
}

/** The one door: whatever is printed or served has passed through here. */
export function view(report: Report, scope: Scope): View {
  if (scope === UNLIMITED) return convert(report, wholeText(report));
  const limited = limitReport(report, scope);
  return convert(limited.report, limited.converter);
}
