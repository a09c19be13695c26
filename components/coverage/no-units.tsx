import { clusterName } from "@/lib/view/words";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { useEstate } from "@/components/data/live-estate";
import { useIsLimited } from "@/components/data/viewer";
import { Prose } from "@/components/marks/prose";
import { UnresolvedList } from "./unresolved-list";

export function NoUnits() {
  const { loading, live, unresolved, clusters } = useEstate();
  const isLimited = useIsLimited();
  const unreached = clusters.find(({ connection }) => connection?.state === "lost");
  if (unreached)
    return (
      <EmptyState isPage tone="bad" title={`Could not read cluster ${clusterName(unreached)}`}>
        {unreached.connection?.error ?? "Wavegate keeps trying."}
      </EmptyState>
    );
  if (loading.length > 0) return <Pending what="the estate" />;
  if (isLimited)
    return (
      <EmptyState isPage title="No unit is in your projects or namespaces">
        Your access covers a part of the estate, and Wavegate found nothing in that part. If you expect something here,
        ask whoever runs this Wavegate.
      </EmptyState>
    );
  const isBlind = clusters.some(({ hidesUnits }) => hidesUnits);
  const next = isBlind
    ? "The cluster did not let it list them all. `wavegate doctor` says which permissions it lacks."
    : live
      ? "Is this the cluster that the controller runs in? Pick another with `--context`."
      : "Name the entry point with `--root`, or read a cluster with `--context`.";
  return (
    <EmptyState
      isPage
      tone="unknown"
      title={isBlind ? "Units could not be listed" : "No Argo CD or Flux units were found"}
    >
      <p>
        Wavegate looks for Applications, ApplicationSets, Kustomizations and HelmReleases. <Prose>{next}</Prose>
      </p>
      {unresolved.length > 0 && <UnresolvedList unresolved={unresolved} />}
    </EmptyState>
  );
}
