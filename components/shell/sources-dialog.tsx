import type { EstateView } from "@/lib/view/views";
import { timeText } from "@/lib/model/names";
import { markOf, type Mark } from "@/lib/view/marks";
import { shortHashes } from "@/lib/view/words";
import type { Connection } from "@/lib/model/cluster";
import type { ClusterSummary } from "@/lib/model/report";
import { Dialog } from "@/components/widgets/dialog";
import { Paged } from "@/components/controls/paged";
import { Section } from "@/components/controls/section";
import { UnresolvedList } from "@/components/coverage/unresolved-list";
import { useIsLimited } from "@/components/data/viewer";
import { StateMark } from "@/components/marks/state-mark";

const CONNECTION_MARKS: Record<Connection["state"], Mark> = {
  connecting: markOf("unknown", "connecting", "half"),
  live: markOf("ok", "live", "dot"),
  lost: markOf("bad", "lost", "cross"),
  recorded: markOf("idle", "snapshot"),
};

export function revisionText({ repository }: EstateView): string {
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

export function SourcesDialog({ estate, onClose }: { estate: EstateView; onClose: () => void }) {
  const { repository, argocd, clusters, unresolved } = estate;
  const isLimited = useIsLimited();
  return (
    <Dialog title="What Wavegate has read" onClose={onClose}>
      <div className="flex flex-col gap-5 p-5">
        {estate.example && <p>This is a bundled example with a simulated cluster, run through the real analysis.</p>}
        {isLimited && <p>Your access covers a part of the estate. Every page and count is about that part alone.</p>}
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
