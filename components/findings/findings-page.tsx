"use client";

import type { FindingsView } from "@/lib/view/views";
import { searchWords } from "@/lib/model/search-words";
import { findingHolds } from "@/lib/view/finding-words";
import { markOf, SEVERITY_MARKS } from "@/lib/view/marks";
import { figure } from "@/lib/view/words";
import { SEVERITIES, type Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { unreadCount } from "@/lib/analysis/report/coverage";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { ChoiceFilter, hasWords, TextFilter } from "@/components/controls/filters";
import { PageFrame, PageSection, PageTitle } from "@/components/controls/page-frame";
import { Segmented } from "@/components/widgets/segmented";
import { useEstate } from "@/components/data/live-estate";
import { useApi } from "@/components/data/queries";
import { changeAddress, useAddress, type Parameters } from "@/components/data/use-address";
import { useIsLimited } from "@/components/data/viewer";
import { UnresolvedList } from "@/components/coverage/unresolved-list";
import { StateIcon } from "@/components/marks/state-mark";
import { FindingGroup } from "./finding-group";

function passes(finding: Finding<string>, { when, rule, find }: Parameters): boolean {
  if ((when && finding.when !== when) || (rule && finding.rule !== rule)) return false;
  return !find || findingHolds(finding, searchWords(find));
}

/** Stands among the severities, for what could not be read. */
const UNREAD = markOf("unknown", "unread");

function SeverityFilter({ findings, unread }: { findings: Finding<string>[]; unread: number }) {
  const counted = SEVERITIES.map((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return { mark: SEVERITY_MARKS[severity], text: countOf(count, severity) };
  });
  if (unread > 0) counted.push({ mark: UNREAD, text: countOf(unread, "unread source") });
  const options = counted.map(({ mark, text }) => ({
    value: mark.word,
    label: (
      <>
        <StateIcon mark={mark} />
        {text}
      </>
    ),
  }));
  return (
    <Segmented<string>
      label="Severity"
      value={useAddress().parameters.severity ?? ""}
      options={[{ value: "", label: "All" }, ...options]}
      onChange={(severity) => changeAddress({ severity })}
    />
  );
}

export function FindingsPage() {
  const { unresolved: unread, loading, coverage } = useEstate();
  const { parameters } = useAddress();
  const whose = useIsLimited() ? " in your units" : "";
  const unresolved = unread.filter(({ unit, reason, hint, source }) =>
    hasWords([unit?.name, reason, hint, source?.file].join(" "), parameters.find),
  );
  const { data, error } = useApi<FindingsView>("findings");
  if (!data) return <Pending what="the findings" error={error} />;
  const matching = data.findings.filter((finding) => passes(finding, parameters));
  const shown = matching.filter(({ severity }) => severity === (parameters.severity ?? severity));
  const about = (when: Finding["when"]) =>
    shown.filter((finding) => finding.when === when).map((finding) => ({ finding }));
  const complete = unread.length === 0 && coverage.read > 0 && unreadCount(coverage) === 0 && loading.length === 0;
  return (
    <PageFrame>
      <PageTitle title="Findings">
        What is wrong now, and what would go wrong if the cluster were rebuilt from nothing. A note heals by itself.
      </PageTitle>
      <div className="flex flex-wrap gap-2">
        <SeverityFilter findings={matching} unread={unresolved.length} />
        <ChoiceFilter name="rule" label="Rule" values={data.findings.map(({ rule }) => rule)} />
        <ChoiceFilter name="when" label="Time" values={data.findings.map(({ when }) => when)} />
        <TextFilter name="find" label="Filter by name, cause or file" className="min-w-48 flex-1" />
      </div>
      {parameters.severity === UNREAD.word && unresolved.length > 0 ? null : data.findings.length === 0 ? (
        <EmptyState
          tone={complete ? "ok" : "unknown"}
          title={complete ? `No findings${whose}` : `No findings${whose}, as far as could be read`}
        />
      ) : (
        shown.length === 0 && <EmptyState title="No finding matches these filters" />
      )}
      <FindingGroup title="Now" entries={about("now")} />
      <FindingGroup title="On a rebuild" entries={about("rebuild")} />
      <FindingGroup
        title="Ignored in wavegate.yaml"
        entries={data.ignored.filter(({ finding }) => passes(finding, parameters))}
      />
      {unresolved.length > 0 && (parameters.severity ?? UNREAD.word) === UNREAD.word && (
        <PageSection title="Could not be read" remark={figure(unresolved.length)}>
          <div className="panel p-4">
            <UnresolvedList unresolved={unresolved} />
          </div>
        </PageSection>
      )}
    </PageFrame>
  );
}
