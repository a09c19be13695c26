import type { EstateView } from "@/lib/view/views";
import { unitName } from "@/lib/view/words";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { PageLink } from "@/components/controls/page-link";
import { UnitChoices } from "@/components/controls/unit-choices";
import { useEstate } from "@/components/data/live-estate";
import { ApiError } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { useIsLimited } from "@/components/data/viewer";

function whyAbsent({ clusters, live, root, roots, unresolved }: EstateView, isPast: boolean): string {
  if (isPast) return "It was not there at this recorded moment.";
  if (clusters.some(({ hidesUnits, connection }) => hidesUnits || connection?.state === "lost"))
    return "Not all of the cluster could be read, so it may still exist.";
  if (live) return "It is in no cluster or repository that Wavegate reads. It may have been renamed or deleted.";
  const where = roots.length > 1 ? `The root ${root}` : "The repository";
  const isPartial = unresolved.some(({ minor }) => !minor);
  return isPartial ? `${where} does not define it, as far as it could be read.` : `${where} does not define it.`;
}

/** A limited viewer is told the same of a unit that is hidden as of one that is not there. */
export function NoSuchUnit({ title, name }: { title: string; name: string }) {
  const estate = useEstate();
  const { at } = useAddress().parameters;
  const isLimited = useIsLimited();
  if (estate.loading.length > 0) return <Pending what="the estate" />;
  const alike = estate.units.filter(({ ref }) => ref.name.includes(name)).slice(0, 5);
  return (
    <EmptyState isPage title={isLimited ? `There is no ${title} that you may see` : `Wavegate knows no ${title}`}>
      <p>
        {isLimited
          ? "Either it does not exist, or your access does not cover it. Whoever runs this Wavegate can tell."
          : whyAbsent(estate, at !== undefined)}
      </p>
      {alike.length > 0 && <UnitChoices label="Units with a similar name" units={alike} />}
      <PageLink page="/" className="button">
        Go to the overview
      </PageLink>
    </EmptyState>
  );
}

/** What stands in for a unit that has not come, could not, or is not there. */
export function PendingUnit({ id, error }: { id: string; error?: Error | null }) {
  const title = id.replace("/", " ");
  if (error instanceof ApiError && error.status === 404) return <NoSuchUnit title={title} name={unitName(id) || id} />;
  return <Pending what={title} error={error} />;
}
