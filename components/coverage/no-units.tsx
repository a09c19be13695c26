import { EmptyState, Pending } from "@/components/controls/empty-state";
import { useEstate } from "@/components/data/live-estate";
import { UnresolvedList } from "./unresolved-list";

export function NoUnits() {
  const { loading, live, unresolved, clusters } = useEstate();
  const unreached = clusters.find(({ connection }) => connection?.state === "lost");
  if (unreached)
    return (
      <Pending what={`cluster ${unreached.origin ?? unreached.id}`} error={new Error(unreached.connection?.error)} />
    );
  if (loading.length > 0) return <Pending what="the estate" />;
  return (
    <EmptyState tone="unknown" title="No Argo CD or Flux units were found">
      <h1 className="sr-only">No units</h1>
      <p>
        Wavegate looks for Applications, ApplicationSets, Kustomizations and HelmReleases.{" "}
        {live
          ? "Is this the cluster that the controller runs in? Pick another with --context."
          : "Name the entry point with --root, or read a cluster with --context."}
      </p>
      {unresolved.length > 0 && <UnresolvedList unresolved={unresolved} />}
    </EmptyState>
  );
}
