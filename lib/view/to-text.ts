import { byIdentity } from "@/lib/base/collections";
import type { Finding, Story } from "@/lib/model/finding";
import type { Actual, Evidence, HealthCheck, Remedy } from "@/lib/model/health";
import { plainText, type Message } from "@/lib/model/message";
import type {
  Gate,
  ClusterSummary,
  NeedReport,
  NodeReport,
  ReportHead,
  UnitDetail,
  UnitSummary,
  Unresolved,
  WaveSummary,
} from "@/lib/model/report";
import { scrub } from "@/lib/kube/redact/scrub";
import { scrubRepeated } from "@/lib/kube/redact/scrub-repeated";

export const textOf = (message: Message): string => scrubRepeated(plainText(message));

/** Converts the parts of a Report that hold Messages, each once, by `text`. */
export function textConverter(text: (message: Message) => string) {
  const optional = (message?: Message) => message && text(message);
  const plain = (words?: string) => words && text([words]);

  const evidence = (step: Evidence): Evidence<string> => ({
    ...step,
    summary: text(step.summary),
    events: step.events?.map((event) => ({ ...event, message: text(event.message) })),
  });

  const remedy = ({ advice, command, destroys }: Remedy): Remedy<string> => ({
    advice: text(advice),
    command: optional(command),
    destroys: optional(destroys),
  });

  const actual = byIdentity((from: Actual): Actual<string> => ({
    ...from,
    summary: text(from.summary),
    evidence: from.evidence.map(evidence),
    remedy: from.remedy && remedy(from.remedy),
    notice: optional(from.notice),
  }));

  const check = byIdentity((from: HealthCheck): HealthCheck => ({ ...from, weakness: plain(from.weakness) }));

  const finding = byIdentity((from: Finding): Finding<string> => ({
    ...from,
    message: text(from.message),
    detail: optional(from.detail),
    path: from.path?.map(text),
    evidence: from.evidence?.map(evidence),
    remedy: from.remedy && remedy(from.remedy),
    advice: optional(from.advice),
  }));

  const story = byIdentity((from: Story): Story<string> => ({
    ...from,
    title: text(from.title),
    detail: optional(from.detail),
    evidence: from.evidence.map(evidence),
    remedy: from.remedy && remedy(from.remedy),
    advice: optional(from.advice),
  }));

  const gate = (from: Gate): Gate<string> => ({ ...from, why: text(from.why) });

  const wave = (from: WaveSummary): WaveSummary<string> => ({ ...from, gate: from.gate && gate(from.gate) });

  const unit = byIdentity((from: UnitSummary): UnitSummary<string> => ({
    ...from,
    repository: from.repository && { ...from.repository, url: from.repository.url && scrub(from.repository.url) },
    status: text(from.status),
    headline: { ...from.headline, title: text(from.headline.title), detail: optional(from.headline.detail) },
    waves: from.waves.map(wave),
    dependsOn: from.dependsOn?.map((entry) => ({ ...entry, gate: gate(entry.gate) })),
    sync: from.sync && { ...from.sync, message: optional(from.sync.message) },
  }));

  const node = byIdentity((from: NodeReport): NodeReport<string> => ({
    ...from,
    check: check(from.check),
    believed: from.believed && { ...from.believed, message: optional(from.believed.message) },
    actual: from.actual && actual(from.actual),
    result: from.result && { ...from.result, message: optional(from.result.message) },
  }));

  const need = byIdentity((from: NeedReport): NeedReport<string> => ({
    ...from,
    why: text(from.why),
    gate: from.gate && gate(from.gate),
  }));

  const unresolved = byIdentity((from: Unresolved): Unresolved => ({
    ...from,
    reason: text([from.reason]),
    hint: plain(from.hint),
  }));

  const detail = byIdentity((from: UnitDetail): UnitDetail<string> => ({
    unit: unit(from.unit),
    nodes: from.nodes.map(node),
    outside: from.outside.map(node),
    needs: from.needs.map(need),
    findings: from.findings.map(finding),
    stories: from.stories.map(story),
    unresolved: from.unresolved.map(unresolved),
  }));

  const cluster = (from: ClusterSummary): ClusterSummary => ({
    ...from,
    connection: from.connection && { ...from.connection, error: plain(from.connection.error) },
    gaps: from.gaps.map(({ kind, coverage }) => ({ kind, coverage: { ...coverage, error: plain(coverage.error) } })),
  });

  const head = (from: ReportHead): ReportHead => ({
    now: from.now,
    live: from.live,
    root: from.root,
    repository: from.repository,
    argocd: from.argocd && { ...from.argocd, url: from.argocd.url && scrub(from.argocd.url) },
    clusters: from.clusters.map(cluster),
    assumptions: (from.assumptions ?? []).map((sentence) => text([sentence])),
    unresolved: from.unresolved.map(unresolved),
  });

  return { head, unit, detail, finding, story, check, text };
}

export type TextConverter = ReturnType<typeof textConverter>;
