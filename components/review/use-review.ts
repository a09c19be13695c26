import { useQuery } from "@tanstack/react-query";
import type { RevisionsView } from "@/lib/features/diff/views";
import { useFilesVersion } from "@/components/data/files-version";
import { apiQuery } from "@/components/data/queries";
import { useAddress, type Parameters } from "@/components/data/use-address";

/** A commit or a fetch moves a branch and changes no file, so no event tells of it. */
const REVISIONS_POLL_MS = 3_000;

export function useRevisions() {
  return useQuery({ ...apiQuery<RevisionsView>("revisions", {}), refetchInterval: REVISIONS_POLL_MS });
}

/** A route about the revisions in the URL. It is asked again after a save or a commit, and the old answer stays up. */
export function useReview<Body>(route: string, parameters: Parameters) {
  const { base, head } = useAddress().parameters;
  const files = useFilesVersion();
  const revisions = useRevisions();
  const commits = revisions.data?.revisions.map(({ name, commit }) => `${name} ${commit}`).join();
  const { queryKey, queryFn } = apiQuery<Body>(route, { base, head, ...parameters });
  const question = JSON.stringify(queryKey);
  return useQuery({
    queryKey: [...queryKey, files, commits],
    queryFn,
    enabled: !revisions.isPending,
    placeholderData: (previous, query) =>
      JSON.stringify(query?.queryKey.slice(0, queryKey.length)) === question ? previous : undefined,
  });
}
