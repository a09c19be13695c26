import { useState } from "react";
import type { EstateView } from "@/lib/api/views";
import { timeText } from "@/lib/format/names";
import { markOf, type Mark } from "@/lib/layout/marks";
import type { Connection } from "@/lib/model/cluster";
import { countOf } from "@/lib/model/message";
import type { ClusterSummary } from "@/lib/model/report";
import { Dialog } from "../controls/dialog";
import { Icon } from "../controls/icon";
import { Paged } from "../controls/paged";
import { useLiveEstate } from "../data/live-estate";
import { changeAddress, useAddress } from "../data/use-address";
import { Section } from "../inspector/section";
import { UnresolvedList } from "../inspector/unresolved-list";
import { clusterName, shortHashes } from "@/lib/layout/words";
import { StateMark, StatePill } from "../marks/state-mark";

const CONNECTION_MARKS: Record<Connection["state"], Mark> = {
  connecting: markOf("unknown", "connecting", "half"),
  live: markOf("ok", "live", "dot"),
  lost: markOf("bad", "lost", "cross"),
  recorded: markOf("idle", "snapshot"),
};

function revisionText({ repository }: EstateView): string {
  const revision = [repository?.branch, repository?.revision && shortHashes(repository.revision)].filter(Boolean);
  return revision.join(" @ ") + (repository?.modified ? ", edited" : "");
}

function ClusterRow({ cluster: { id, origin, connection, gaps } }: { cluster: ClusterSummary }) {
  const unread = gaps.filter((gap) => gap.coverage.state !== "not-served");
  return (
    <li className="py-1 wrap-anywhere">
      <p className="flex justify-between gap-3">
        <span className="font-medium">{origin && origin !== id ? `${id} (${origin})` : id}</span>
        <StateMark
          className="shrink-0"
          mark={connection ? CONNECTION_MARKS[connection.state] : markOf("unknown", "not connected")}
        />
      </p>
      {connection?.error && <p className="text-muted">{connection.error}</p>}
      {unread.map(({ kind, coverage }) => (
        <p key={kind} className="text-xs text-muted">
          {kind}: {coverage.error ?? coverage.state}
        </p>
      ))}
    </li>
  );
}

function SourcesDialog({ estate, onClose }: { estate: EstateView; onClose: () => void }) {
  const { repository, argocd, clusters, unresolved } = estate;
  return (
    <Dialog title="What Wavegate has read" onClose={onClose}>
      <div className="flex flex-col gap-5 p-5">
        {estate.example && <p>This is a bundled example with a simulated cluster, run through the real analysis.</p>}
        <Section title="Clusters">
          {!estate.live && <p className="text-muted">None. Findings are about a rebuild on a fresh cluster.</p>}
          <Paged items={estate.live ? clusters : []} size={12}>
            {(shown) => (
              <ul>
                {shown.map((cluster) => (
                  <ClusterRow key={cluster.id} cluster={cluster} />
                ))}
              </ul>
            )}
          </Paged>
        </Section>
        {repository && (
          <Section title="Git">
            <p className="wrap-anywhere">
              {repository.url ?? "A working folder"} {revisionText(estate)}
            </p>
          </Section>
        )}
        {argocd && <Section title="Argo CD">{`Version ${argocd.version} (${argocd.from})`}</Section>}
        {unresolved.length > 0 && (
          <Section title="Could not be read">
            <UnresolvedList unresolved={unresolved} />
          </Section>
        )}
        <p className="text-xs text-muted">Analysed at {timeText(estate.now)}.</p>
      </div>
    </Dialog>
  );
}

/** It takes the place of the live label, so that the page does not move while a moment is dragged. */
function ReplayPill({ moment }: { moment: number }) {
  return (
    <p
      role="status"
      data-tone="unknown"
      className="flex h-8 min-w-0 items-center gap-2 rounded-lg bg-tone pr-1 pl-2.5 text-xs font-medium whitespace-nowrap text-surface"
    >
      <span className="truncate tabular-nums">
        Replay<span className="max-md:hidden lg:max-xl:hidden"> of {timeText(moment)}</span>
      </span>
      <button type="button" className="button h-6 px-2" onClick={() => changeAddress({ at: undefined })}>
        Back to now
      </button>
    </p>
  );
}

/** The root, the cluster, the revision and how fresh they are. */
export function SourcesButton() {
  const { estate, freshness } = useLiveEstate();
  const { at } = useAddress().parameters;
  const [open, setOpen] = useState(false);
  if (!estate || !freshness) return null;
  if (at) return <ReplayPill moment={estate.now} />;
  const connected = estate.clusters.filter((cluster) => cluster.connection);
  const cluster = connected.length > 1 ? countOf(connected.length, "cluster") : connected.map(clusterName)[0];
  const facts = [
    { icon: "cluster", text: cluster },
    { icon: "branch", text: revisionText(estate) },
  ] as const;
  return (
    <>
      {estate.example && (
        <span
          data-tone="unknown"
          title="A bundled example, not your cluster"
          className="chip shrink-0 bg-wash px-2 py-1 text-xs text-tone"
        >
          Example
        </span>
      )}
      {estate.roots.length > 1 && (
        <select
          aria-label="Root"
          value={estate.root}
          onChange={({ target }) => changeAddress({ root: target.value, unit: undefined, node: undefined })}
          className="field max-w-56 truncate text-xs"
        >
          {estate.roots.map((root) => (
            <option key={root}>{root}</option>
          ))}
        </select>
      )}
      <button
        type="button"
        title="What Wavegate has read"
        onClick={() => setOpen(true)}
        className="flex h-8 items-center gap-3 rounded-lg px-1 text-xs text-muted hover:bg-sunken md:min-w-0 md:pl-2"
      >
        {facts
          .filter(({ text }) => text)
          .map(({ icon, text }) => (
            <span key={icon} className="flex min-w-0 items-center gap-1.5 max-md:hidden lg:max-xl:hidden">
              <Icon name={icon} />
              <span className="max-w-48 truncate">{text}</span>
            </span>
          ))}
        <StatePill mark={freshness.mark} />
      </button>
      {open && <SourcesDialog estate={estate} onClose={() => setOpen(false)} />}
    </>
  );
}
