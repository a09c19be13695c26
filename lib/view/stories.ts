import { groupBy } from "@/lib/base/collections";
import type { Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { listSome } from "@/lib/model/names";
import { traitsOf } from "@/lib/model/rule-traits";

type Told = Pick<Finding<string>, "id" | "when" | "rule" | "unit"> & { story?: string };

/** The findings of each story, in the order given. */
export function byStory<Item extends Pick<Told, "id" | "story">>(findings: readonly Item[]): [Item, ...Item[]][] {
  return [...groupBy(findings, ({ story, id }) => story ?? id).values()];
}

/** "19 more findings that the same change cures". */
export function followersText(lead: Pick<Told, "when" | "rule">, count: number): string {
  const cure = traitsOf(lead).sharedCure ?? "the same change";
  return `${countOf(count, "more finding")} ${lead.when === "now" ? "with the same cause" : `that ${cure} cures`}`;
}

/** The count of the findings that follow the lead, with some of their units. */
export function followersSentence([lead, ...others]: [Told, ...Told[]]): string {
  const units = listSome([...new Set(others.flatMap(({ unit }) => unit?.name ?? []))], 5);
  return `${followersText(lead, others.length)}${units && `, in ${units}`}`;
}

/** " (and 19 more like it)", or nothing for a story of one finding. */
export function countSuffix({ length }: readonly unknown[]): string {
  return length > 1 ? ` (and ${length - 1} more like it)` : "";
}
