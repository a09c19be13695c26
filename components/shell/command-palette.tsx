import { Autocomplete } from "@base-ui/react/autocomplete";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { holdsWords, searchWords } from "@/lib/model/search-words";
import { SEARCH_LIMIT, type SearchView } from "@/lib/view/views";
import { figure } from "@/lib/view/words";
import { Dialog } from "@/components/widgets/dialog";
import { Icon } from "@/components/widgets/icon";
import { useEstate } from "@/components/data/live-estate";
import { useAddress } from "@/components/data/use-address";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { PAGES } from "./pages";
import { findingResults, objectResults, unitResults, unreadResults, type Result } from "./search-results";
import { SearchStatus } from "./search-status";
import { switchTheme } from "./theme";
import { useSearch } from "./use-search";

const SHOWN_AT_FIRST = 5;
const LABEL = "Search units, resources, Pods and causes";

interface Group {
  title: string;
  items: Result[];
}

function useGroups(query: string, found: SearchView | undefined, onLegend: () => void): Group[] {
  const { units, unresolved } = useEstate();
  const [opened, setOpened] = useState<string>();
  const words = searchWords(query);
  const actions: Result[] = [
    ...PAGES.map(({ path, title }): Result => ({ title, to: [path] })),
    { title: "Switch between light and dark", hint: "Theme", to: switchTheme },
    { title: "Legend and keys", hint: "Help", to: onLegend },
  ];

  /** `matches` is how many there were before the limit, where that is not the length of `all`. */
  function groupOf(title: string, all: Result[], matches = all.length): Group {
    const items = all.slice(0, SEARCH_LIMIT);
    const key = `${title} ${query}`;
    if (opened === key || items.length <= SHOWN_AT_FIRST + 1)
      return { title: matches >= SEARCH_LIMIT ? `${title}: the best matches; add a word for others` : title, items };
    const more = {
      title: `Show ${figure(items.length - SHOWN_AT_FIRST)} more`,
      to: () => setOpened(key),
      keepsOpen: true,
    };
    return { title, items: [...items.slice(0, SHOWN_AT_FIRST), more] };
  }

  // What the server finds comes last, so that its answer does not move what is highlighted.
  return [
    groupOf("Units", unitResults(units, words)),
    { title: "Pages", items: actions.filter(({ title, hint }) => holdsWords([title, hint], words)) },
    groupOf("Resources", objectResults(found?.hits ?? []), found?.hits.length),
    groupOf("Findings", findingResults(found?.findings ?? []), found?.findings.length),
    groupOf("Could not be read", found ? unreadResults(unresolved, words, query) : []),
  ].filter(({ items }) => items.length > 0);
}

function ResultText({ result: { title, hint, says, mark, keepsOpen } }: { result: Result }) {
  if (keepsOpen) return <span className="pl-6.5 text-xs font-medium text-accent">{title}</span>;
  return (
    <>
      {mark ? <StateIcon mark={mark} className="mt-1" /> : <Icon name="next" className="mt-1 text-muted" />}
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-4 wrap-anywhere">
        <span className="font-medium">
          <Prose>{title}</Prose>
        </span>{" "}
        {hint && <span className="text-xs text-muted">{hint}</span>}
        {says && <span className="line-clamp-5 w-full text-xs text-muted">{says}</span>}
      </span>
    </>
  );
}

export function CommandPalette({ onClose, onLegend }: { onClose: () => void; onLegend: () => void }) {
  const [text, setText] = useState("");
  const query = text.trim();
  const search = useSearch(query);
  const groups = useGroups(query, search.found, onLegend);
  const { linkTo } = useAddress();
  const router = useRouter();

  function run({ to, keepsOpen }: Result) {
    if (!keepsOpen) onClose();
    if (typeof to === "function") to();
    // A linked finding scrolls to itself.
    else router.push(linkTo(...to), { scroll: !to[1]?.finding });
  }

  return (
    <Dialog title="Search" bare onClose={onClose}>
      <Autocomplete.Root
        inline
        open
        mode="none"
        items={groups}
        itemToStringValue={() => text}
        value={text}
        onValueChange={setText}
        autoHighlight="always"
        keepHighlight
      >
        <div className="flex items-center gap-3 border-b border-line pr-2.5 pl-5">
          <Icon name="search" className="size-4 text-muted" />
          <Autocomplete.Input
            aria-label={LABEL}
            placeholder={LABEL}
            className="h-13 w-full min-w-0 text-base text-ellipsis outline-none placeholder:text-muted"
          />
          <button type="button" aria-label="Close" onClick={onClose} className="button w-8 px-0 text-muted">
            <Icon name="close" />
          </button>
        </div>
        <Autocomplete.List aria-label="Results" className="max-h-[60dvh] scroll-py-8 overflow-y-auto p-2 empty:hidden">
          {({ title, items }: Group) => (
            <Autocomplete.Group key={title} items={items}>
              <Autocomplete.GroupLabel className="eyebrow px-3 pt-2 pb-1">{title}</Autocomplete.GroupLabel>
              <Autocomplete.Collection>
                {(result: Result, index: number) => (
                  <Autocomplete.Item
                    key={index}
                    value={result}
                    onClick={() => run(result)}
                    className="flex cursor-pointer gap-3 rounded-lg px-3 py-2 data-highlighted:bg-sunken"
                  >
                    <ResultText result={result} />
                  </Autocomplete.Item>
                )}
              </Autocomplete.Collection>
            </Autocomplete.Group>
          )}
        </Autocomplete.List>
        <SearchStatus query={query} search={search} isEmpty={groups.length === 0} />
      </Autocomplete.Root>
    </Dialog>
  );
}
