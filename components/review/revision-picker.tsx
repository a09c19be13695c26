import type { FormEvent } from "react";
import { Icon } from "@/components/widgets/icon";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { NO_SELECTION } from "@/components/data/selection";
import { useRevisions } from "./use-review";

function onSubmit(event: FormEvent<HTMLFormElement>) {
  event.preventDefault();
  const form = new FormData(event.currentTarget);
  const read = (name: string) => String(form.get(name)).trim();
  changeAddress({ base: read("base"), head: read("head"), unit: undefined, under: undefined, ...NO_SELECTION });
}

/** Takes any revision that Git understands, and suggests branches, tags and recent commits. */
export function RevisionPicker() {
  const { base, head } = useAddress().parameters;
  const revisions = useRevisions().data?.revisions ?? [];
  const field = "field w-36 flex-1 font-mono text-xs sm:w-56";
  return (
    <form
      key={`${base} ${head}`}
      onSubmit={onSubmit}
      aria-label="Revisions"
      className="flex items-center gap-2 max-sm:w-full"
    >
      <input
        name="base"
        aria-label="Base revision"
        list="revisions"
        required
        defaultValue={base}
        placeholder="main, HEAD~1…"
        autoComplete="off"
        className={field}
      />
      <Icon name="next" className="text-muted" />
      <input
        name="head"
        aria-label="Head revision"
        list="revisions"
        defaultValue={head}
        placeholder="working folder"
        autoComplete="off"
        className={field}
      />
      <datalist id="revisions">
        {revisions.map(({ name, type, subject }) => (
          <option key={`${type} ${name}`} value={name}>{`${type}: ${subject}`}</option>
        ))}
      </datalist>
      <button type="submit" className="button border-accent bg-accent text-surface hover:opacity-90">
        Compare
      </button>
    </form>
  );
}
