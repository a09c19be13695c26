import { useRouter } from "next/navigation";
import { useDeferredValue, useState, type KeyboardEvent } from "react";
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
  const [wanted, setWanted] = useState(0);
  const commands = useCommands(useDeferredValue(text.trim()), onLegend);
  const active = Math.min(wanted, commands.length - 1);

  function run(command: Command | undefined) {
    if (!command) return;
    onClose();
    command.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (event.key === "Enter") run(commands[active]);
    else if (step === 0 || commands.length === 0) return;
    event.preventDefault();
    const next = (active + step + commands.length) % commands.length;
    setWanted(next);
    document.getElementById(`command-${next}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <Dialog title="Search" bare onClose={onClose}>
      <div className="flex items-center gap-3 border-b border-line px-4">
        <Icon name="search" className="size-4 text-muted" />
        <input
          role="combobox"
          aria-label="Search units, resources and pages"
          aria-expanded
          aria-controls="commands"
          aria-activedescendant={active < 0 ? undefined : `command-${active}`}
          placeholder="Search units, resources and pages"
          autoComplete="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setWanted(0);
          }}
          onKeyDown={onKeyDown}
          className="h-13 w-full text-base outline-none placeholder:text-muted"
        />
      </div>
      <ul id="commands" role="listbox" aria-label="Results" className="max-h-[60vh] overflow-y-auto p-2 empty:hidden">
        {commands.map((command, index) => (
          <li
            key={index}
            id={`command-${index}`}
            role="option"
            aria-selected={index === active}
            onClick={() => run(command)}
            onPointerMove={() => setWanted(index)}
            className="flex cursor-pointer items-center gap-3 rounded-lg px-3 py-2 aria-selected:bg-sunken"
          >
            {command.mark ? <StateIcon mark={command.mark} /> : <Icon name="next" className="text-muted" />}
            <span className="truncate font-medium">{command.title}</span>
            <span className="ml-auto max-w-1/2 shrink-0 truncate text-xs text-muted">{command.hint}</span>
          </li>
        ))}
      </ul>
      {commands.length === 0 && (
        <p role="status" className="p-6 text-center text-muted">
          Nothing by that name so far.
        </p>
      )}
    </Dialog>
  );
}
