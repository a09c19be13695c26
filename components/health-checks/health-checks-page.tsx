"use client";

import type { HealthChecksView } from "@/lib/view/views";
import { markOf, type Mark } from "@/lib/view/marks";
import { CONTROLLER_NAMES, figure, PROOF_WORDS } from "@/lib/view/words";
import { groupBy } from "@/lib/base/collections";
import { parseKindKey } from "@/lib/model/ref";
import type { HealthCheckUse } from "@/lib/model/report";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { hasWords, TextFilter } from "@/components/controls/filters";
import { PageFrame, PageSection, PageTitle, TablePanel } from "@/components/controls/page-frame";
import { useApi } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";
import { StateMark } from "@/components/marks/state-mark";
import { UnitChips } from "@/components/controls/unit-chips";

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

function CheckRow({ use, mixed }: { use: HealthCheckUse; mixed: boolean }) {
  const { check, gates } = use;
  const { kind, group } = parseKindKey(use.kind);
  return (
    <tr>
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
        <StateMark mark={proofMark(use)} className="font-medium" />
        {check.weakness && check.origin !== "none" && !use.existenceSuffices && (
          <p className="text-xs text-muted first-letter:uppercase">
            <Prose>{`${check.weakness}.`}</Prose>
          </p>
        )}
        {check.passesStaleStatus && (
          <p className="text-xs text-muted">An old status passes it, so it leaks on an upgrade.</p>
        )}
      </td>
      <td className="text-right tabular-nums">{figure(use.resources)}</td>
      <td>
        <span className="flex flex-wrap items-center gap-1">
          <UnitChips units={gates.slice(0, MOST_UNITS)} />
          {gates.length > MOST_UNITS && (
            <span className="text-xs text-muted">and {figure(gates.length - MOST_UNITS)} more</span>
          )}
        </span>
      </td>
    </tr>
  );
}

function CheckTable({ title, uses, mixed }: { title: string; uses: HealthCheckUse[]; mixed: boolean }) {
  return (
    <PageSection title={title} remark={figure(uses.length)}>
      <TablePanel label={title}>
        <table className="data-table min-w-4xl table-fixed wrap-anywhere">
          <thead>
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

export function HealthChecksPage() {
  const { find } = useAddress().parameters;
  const { data, error } = useApi<HealthChecksView>("health-checks");
  if (!data) return <Pending what="the health checks" error={error} />;
  const groups = groupBy(
    data.checks.filter(({ kind, check }) => hasWords(`${kind} ${check.label}`, find)),
    groupOf,
  );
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
      {groups.size === 0 && <EmptyState title={find ? "No kind matches" : "No kind is in use"} />}
      {GROUPS.map((title) => {
        const uses = groups.get(title);
        return uses && <CheckTable key={title} title={title} uses={uses} mixed={mixed} />;
      })}
    </PageFrame>
  );
}
