import { unitName } from "@/lib/view/words";
import { PageLink } from "./page-link";

/** Units by their ids, each a link to its waves. */
export function UnitChips({ units }: { units: readonly string[] }) {
  return units.map((unit) => (
    <PageLink key={unit} page="/waves" parameters={{ unit }} className="chip py-1 text-xs text-ink hover:underline">
      {unitName(unit)}
    </PageLink>
  ));
}
