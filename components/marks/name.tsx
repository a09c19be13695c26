import type { TellingWord } from "@/lib/present/layout/graph";

/** A name on one line. If it is too long, what follows its telling word goes first, then what leads up to it. */
export function Name({ children: name, telling }: { children: string; telling?: TellingWord }) {
  const end = name.length - (telling?.lettersAfter ?? 0);
  const start = end - (telling?.length ?? end);
  if (start <= 0) return <span className="block truncate">{name}</span>;
  const part = "overflow-hidden text-ellipsis before:content-[attr(data-text)]";
  return (
    <span className="relative block min-w-0">
      <span className="sr-only">{name}</span>
      <span aria-hidden className="flex whitespace-pre">
        <span data-text={name.slice(0, start)} className={`${part} min-w-3`} />
        <span data-text={name.slice(start, end)} className={`${part} max-w-3/4 shrink-0`} />
        {end < name.length && <span data-text={name.slice(end)} className={`${part} min-w-3 flex-1`} />}
      </span>
    </span>
  );
}
