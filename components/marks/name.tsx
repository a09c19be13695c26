import type { TellingWord } from "@/lib/present/layout/graph";

/** Fewer letters than this are no wider than the ellipsis that would stand for them. */
const WORTH_CUTTING = 4;

/** A name on one line. If it is too long, what follows its telling word goes first, then what leads up to it. */
export function Name({ children: name, telling }: { children: string; telling?: TellingWord }) {
  const { length = name.length, lettersAfter = 0 } = telling ?? {};
  const start = name.length - lettersAfter - length;
  const end = lettersAfter < WORTH_CUTTING ? name.length : start + length;
  if (start < WORTH_CUTTING) return <span className="block truncate">{name}</span>;
  const part = "overflow-hidden text-ellipsis before:content-[attr(data-text)]";
  return (
    <span className="relative block min-w-0">
      <span className="sr-only">{name}</span>
      <span aria-hidden className="flex whitespace-pre">
        <span data-text={name.slice(0, start)} className={`${part} min-w-3`} />
        <span data-text={name.slice(start, end)} className={`${part} max-w-[calc(100%-0.75rem)] shrink-0`} />
        {end < name.length && <span data-text={name.slice(end)} className={`${part} min-w-3 flex-1`} />}
      </span>
    </span>
  );
}
