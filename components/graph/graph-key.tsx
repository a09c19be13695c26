import { SAMPLE, type KeyEntry } from "@/lib/present/layout/scene-key";
import { StateMark } from "@/components/marks/state-mark";
import { LinkView } from "./link-view";

export function KeyTerm({ entry }: { entry: KeyEntry }) {
  return (
    <li className="flex items-center gap-1.5">
      {entry.mark && <StateMark mark={entry.mark} className="shrink-0 font-medium" />}
      {entry.link && (
        <svg aria-hidden {...SAMPLE} className="shrink-0">
          <LinkView link={entry.link} />
        </svg>
      )}
      {entry.meaning}
    </li>
  );
}

/** What this picture's arrows and marks mean. The whole legend is a dialog. */
export function GraphKey({ entries }: { entries: KeyEntry[] }) {
  return (
    <ul aria-label="Key" className="flex flex-1 basis-96 flex-wrap gap-x-3.5 text-2xs text-muted">
      {entries.some(({ link }) => link) && <li className="font-medium text-ink">The card at an arrow’s head:</li>}
      {entries.map((entry, index) => (
        <KeyTerm key={index} entry={entry} />
      ))}
    </ul>
  );
}
