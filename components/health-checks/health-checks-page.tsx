"use client";

import { useState } from "react";
import type { HealthChecksView } from "@/lib/view/views";
import { markOf, type Mark } from "@/lib/view/marks";
import { CONTROLLER_NAMES, figure, PROOF_WORDS } from "@/lib/view/words";
import { groupBy } from "@/lib/base/collections";
import { parseKindKey } from "@/lib/model/ref";
import { countOf } from "@/lib/model/message";
import { listSome } from "@/lib/model/names";
import type { Headline, HealthCheckUse } from "@/lib/model/report";
import { worstFirst } from "@/lib/model/severity";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { hasWords, TextFilter } from "@/components/controls/filters";
import { PageFrame, PageSection, PageTitle, TablePanel } from "@/components/controls/page-frame";
import { useApi } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";
import { StateMark } from "@/components/marks/state-mark";
import { UnitChips } from "@/components/controls/unit-chips";
import { Answer } from "@/components/workspace/answer";
import { FaultyChecks } from "./faulty-checks";

const MOST_UNITS = 3;

const GROUPS = [
  "Kinds that gate a wave with no check",
  "Kinds that gate a wave with a weak or broken check",
  "Other kinds",
] as const;

function groupOf({ check, gates, existenceSuffices }: HealthCheckUse): (typeof GROUPS)[number] {
  const sound = !check.broken && (existenceSuffices || check.proves === "readiness" || check.proves === "unknown");
  if (gates.length === 0 || sound) return GROUPS[2];
  return check.origin === "none" ? GROUPS[0] : GROUPS[1];
}

function proofMark({ check, gates, existenceSuffices }: HealthCheckUse): Mark {
  if (check.broken) return markOf("bad", "broken: nothing passes", "cross");
  if (check.proves === "readiness") return markOf("ok", PROOF_WORDS.readiness);
  if (existenceSuffices) return markOf("ok", "existing is enough");
  if (check.proves === "unknown") return markOf("unknown", "unknown");
  return markOf(gates.length > 0 ? "warn" : "idle", PROOF_WORDS[check.proves]);
}

function GatedUnits({ units }: { units: string[] }) {
  const [isOpen, setOpen] = useState(false);
  const hidden = isOpen ? 0 : units.length - MOST_UNITS;
  return (
    <span className="flex flex-wrap items-center gap-1">
      {units.length > 0 && <span className="text-xs text-muted md:hidden">Gates a wave in</span>}
      <UnitChips units={hidden > 0 ? units.slice(0, MOST_UNITS) : units} />
      {hidden > 0 && (
        <button type="button" className="link py-1 text-xs" onClick={() => setOpen(true)}>
          and {figure(hidden)} more
        </button>
      )}
    </span>
  );
}

function CheckRow({ use, mixed }: { use: HealthCheckUse; mixed: boolean }) {
  const { check, gates } = use;
  const { kind, group } = parseKindKey(use.kind);
  return (
    <tr className="border-line max-md:grid max-md:gap-1 max-md:px-4 max-md:py-3 max-md:not-first:border-t max-md:*:border-0 max-md:*:p-0">
      <th scope="row" className="font-medium">
        {kind} <span className="block text-xs font-normal text-muted">{group || "core"}</span>
      </th>
      <td>
        {check.label}
        {mixed && <span className="block text-xs text-muted">{CONTROLLER_NAMES[use.controller]}</span>}
        {check.source && (
          <p>
            <SourceLink source={check.source} />
          </p>
        )}
      </td>
      <td>
        <span className="mr-1.5 text-xs text-muted md:hidden">Passing proves</span>
        <StateMark mark={proofMark(use)} className="align-top font-medium" />
        {check.weakness && check.origin !== "none" && !use.existenceSuffices && (
          <p className="text-xs text-muted first-letter:uppercase">
            <Prose>{`${check.weakness}.`}</Prose>
          </p>
        )}
        {check.passesStaleStatus && (
          <p className="text-xs text-muted">An old status passes it, so it leaks on an upgrade.</p>
        )}
      </td>
      <td className="text-right tabular-nums max-md:hidden">{figure(use.resources)}</td>
      <td>
        <GatedUnits units={gates} />
      </td>
    </tr>
  );
}

function CheckTable({ title, uses, mixed }: { title: string; uses: HealthCheckUse[]; mixed: boolean }) {
  return (
    <PageSection title={title} remark={figure(uses.length)}>
      <TablePanel label={title}>
        <table className="data-table table-fixed md:min-w-3xl wrap-anywhere">
          <thead className="max-md:hidden">
            <tr>
              <th scope="col" className="w-[22%]">
                Kind
              </th>
              <th scope="col" className="w-[23%]">
                Check in force
              </th>
              <th scope="col">Passing proves</th>
              <th scope="col" className="w-20 text-right">
                In use
              </th>
              <th scope="col" className="w-[22%]">
                Gates a wave in
              </th>
            </tr>
          </thead>
          <tbody>
            {uses.map((use, index) => (
              <CheckRow key={index} use={use} mixed={mixed} />
            ))}
          </tbody>
        </table>
      </TablePanel>
    </PageSection>
  );
}

function answerOf({ checks, faults }: HealthChecksView): Headline<string> {
  const weak = [
    ...new Set(
      checks
        .filter((use) => groupOf(use) !== GROUPS[2] && !use.check.broken)
        .map(({ kind }) => parseKindKey(kind).kind),
    ),
  ];
  const leaks = `A wave can start before these are ready: ${listSome(weak, 6)}.`;
  const [worst] = faults.toSorted(worstFirst);
  if (worst) {
    const title = `${countOf(faults.length, "health check")} ${faults.length > 1 ? "do" : "does"} not work as written.`;
    return { tone: worst.severity, title, detail: weak.length > 0 ? leaks : undefined };
  }
  return weak.length > 0
    ? { tone: "warning", title: leaks }
    : { tone: "note", title: "Of the kinds that were read, none gates a wave with a check that is known to be weak." };
}

export function HealthChecksPage() {
  const { find } = useAddress().parameters;
  const { data, error } = useApi<HealthChecksView>("health-checks");
  if (!data) return <Pending what="the health checks" error={error} />;
  const groups = groupBy(
    data.checks.filter(({ kind, check }) => hasWords(`${kind} ${check.label}`, find)),
    groupOf,
  );
  const faults = data.faults.filter(({ message }) => hasWords(message, find));
  const mixed = new Set(data.checks.map(({ controller }) => controller)).size > 1;
  return (
    <PageFrame>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <PageTitle title="Health checks">
          A gate opens when everything before it passes its check. A kind with no check passes as soon as it exists, so
          the next wave does not wait for it.
        </PageTitle>
        <TextFilter name="find" label="Filter by kind or check" className="w-full sm:w-64" />
      </div>
      {data.checks.length + data.faults.length > 0 && <Answer headline={answerOf(data)} />}
      <FaultyChecks faults={faults} />
      {groups.size + faults.length === 0 && <EmptyState title={find ? "No kind matches" : "No kind is in use"} />}
      {GROUPS.map((title) => {
        const uses = groups.get(title);
        return uses && <CheckTable key={title} title={title} uses={uses} mixed={mixed} />;
      })}
    </PageFrame>
  );
}
