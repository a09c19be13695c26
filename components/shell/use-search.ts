import { useEffect, useState } from "react";
import type { SearchView } from "@/lib/view/views";
import { useApi } from "@/components/data/queries";

const TYPING_PAUSE_MS = 150;

/** The server's answer to the query as it now stands. An answer to earlier keys is never passed off as that. */
export function useSearch(query: string) {
  const [asked, setAsked] = useState(query);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(query), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [query]);
  const { data, error, refetch } = useApi<SearchView>(
    "search",
    { q: query },
    { enabled: query !== "" && asked === query },
  );
  return {
    found: data,
    error: data ? undefined : (error ?? undefined),
    isPending: query !== "" && !data && !error,
    retry: () => void refetch(),
  };
}
