import { Autocomplete } from "@base-ui/react/autocomplete";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { SearchView } from "@/lib/view/views";
import type { Mark } from "@/lib/view/marks";
import { unitMark } from "@/lib/present/layout/unit-mark";
import { shortKind, unitName } from "@/lib/view/words";
import { Dialog } from "@/components/widgets/dialog";
import { hasWords } from "@/components/controls/filters";
import { Icon } from "@/components/widgets/icon";
import { useEstate } from "@/components/data/live-estate";
import { useApi } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { StateIcon } from "@/components/marks/state-mark";
import { PAGES } from "./pages";
import { switchTheme } from "./theme";

interface Command {
  title: string;
  hint: string;
  mark?: Mark;
  run: () => void;
}

function useCommands(query: string, onLegend: () => void): Command[] {
  const { units } = useEstate();
  const { linkTo } = useAddress();
  const router = useRouter();
  const found = useApi<SearchView>("search", { q: query }, { enabled: query !== "" });
  const goTo = (page: string, unit?: string, node?: string) => () => router.push(linkTo(page, { unit, node }));
  const unitCommands = units
    .filter((unit) => hasWords(unit.id, query))
    .sort((a, b) => Number(b.ref.name === query) - Number(a.ref.name === query))
    .slice(0, query ? 8 : 5)
    .map((unit) => ({
      title: unit.ref.name,
      hint: `${unit.ref.kind} · ${unit.status}`,
      mark: unitMark(unit),
      run: goTo("/waves", unit.id),
    }));
  const actions = [
    ...PAGES.map(({ path, title }) => ({ title, hint: "Page", run: goTo(path) })),
    { title: "Switch between light and dark", hint: "Theme", run: switchTheme },
    { title: "Legend and keys", hint: "Help", run: onLegend },
  ].filter(({ title, hint }) => hasWords(`${title} ${hint}`, query));
  const resources = (found.data?.hits ?? [])
    .filter((hit) => hit.node)
    .slice(0, 30)
    .map(({ ref, unit, node }) => ({
      title: ref.name,
      hint: `${shortKind(ref.kind)} in ${unitName(unit)}`,
      run: goTo("/waves", unit, node),
    }));
  return [...unitCommands, ...actions, ...resources];
}

export function CommandPalette({ onClose, onLegend }: { onClose: () => void; onLegend: () => void }) {
  const [text, setText] = useState("");
  const commands = useCommands(text.trim(), onLegend);

  return (
    <Dialog title="Search" bare onClose={onClose}>
      <Autocomplete.Root
        inline
        open
        mode="none"
        items={commands}
        itemToStringValue={({ title }: Command) => title}
        value={text}
        onValueChange={setText}
        autoHighlight="always"
        keepHighlight
      >
        <div className="flex items-center gap-3 border-b border-line px-4">
          <Icon name="search" className="size-4 text-muted" />
          <Autocomplete.Input
            aria-label="Search units, resources and pages"
            placeholder="Search units, resources and pages"
            className="h-13 w-full text-base outline-none placeholder:text-muted"
          />
        </div>
        <Autocomplete.List aria-label="Results" className="max-h-[60vh] overflow-y-auto p-2 empty:hidden">
          {(command: Command, index: number) => (
            <Autocomplete.Item
              key={index}
              index={index}
              value={command}
              onClick={() => {
                onClose();
                command.run();
              }}
              className="flex cursor-pointer items-center gap-3 rounded-lg px-3 py-2 data-highlighted:bg-sunken"
            >
              {command.mark ? <StateIcon mark={command.mark} /> : <Icon name="next" className="text-muted" />}
              <span className="truncate font-medium">{command.title}</span>
              <span className="ml-auto max-w-1/2 shrink-0 truncate text-xs text-muted">{command.hint}</span>
            </Autocomplete.Item>
          )}
        </Autocomplete.List>
        <Autocomplete.Empty className="text-center text-muted not-empty:p-6">
          Nothing by that name so far.
        </Autocomplete.Empty>
      </Autocomplete.Root>
    </Dialog>
  );
}
