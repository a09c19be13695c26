import { unreadCount } from "@/lib/analysis/report/coverage";
import { ACTUAL_MARKS } from "@/lib/view/marks";
import { unitCount } from "@/lib/view/words";
import { useEstate } from "@/components/data/live-estate";
import { useIsLimited } from "@/components/data/viewer";
import { StateIcon } from "@/components/marks/state-mark";
import type { useSearch } from "./use-search";

const LINE = "flex shrink-0 items-center gap-3 px-5 py-3";

/** "Nothing" is a claim, so it says what it leaves out. */
function NothingFound({ query }: { query: string }) {
  const { loading, coverage } = useEstate();
  const unread = unreadCount(coverage) + coverage.fromCatalog;
  const limits = [
    useIsLimited() && "Only the units that your access covers were searched.",
    loading.length > 0 && "The estate is still being read.",
    unread > 0 && `The contents of ${unitCount(unread)} could not all be read.`,
  ];
  return (
    <div className="px-5 py-8 text-center wrap-anywhere">
      <p className="font-medium">Nothing matches “{query}”</p>
      <p className="text-muted">{limits.filter(Boolean).join(" ")}</p>
    </div>
  );
}

interface SearchStatusProps {
  query: string;
  search: ReturnType<typeof useSearch>;
  isEmpty: boolean;
}

/** Tells a search that is under way, one that failed and one that found nothing apart. */
export function SearchStatus({ query, search: { isPending, error, retry }, isEmpty }: SearchStatusProps) {
  return (
    <div role="status" className={isEmpty ? "" : "border-line not-empty:border-t"}>
      {error ? (
        <div data-tone="bad" className={`${LINE} bg-wash`}>
          <StateIcon mark={ACTUAL_MARKS.failed} />
          <p className="flex-1">
            <strong className="font-semibold">Resources and findings could not be searched.</strong> {error.message}
          </p>
          <button type="button" className="button" onClick={retry}>
            Try again
          </button>
        </div>
      ) : isPending ? (
        <p className={`${LINE} text-muted`}>
          <StateIcon mark={ACTUAL_MARKS.progressing} className="animate-spin" /> Searching resources and findings…
        </p>
      ) : (
        isEmpty && <NothingFound query={query} />
      )}
    </div>
  );
}
