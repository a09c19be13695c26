import type { Finding, RuleName } from "@/lib/model/finding";
import { Icon } from "@/components/widgets/icon";
import { PageLink } from "@/components/controls/page-link";

const RACES: readonly RuleName[] = ["leaky-gate", "unordered", "early-wave", "unmet-need"];
const DEAD_ENDS: readonly RuleName[] = ["deadlock", "dry-run-blocked"];

export function RehearseLink({ finding: { id, rule } }: { finding: Finding<string> }) {
  if (!RACES.includes(rule) && !DEAD_ENDS.includes(rule)) return null;
  return (
    <PageLink page="/rehearsal" parameters={{ finding: id }} className="button self-start">
      <Icon name="play" className="text-muted" /> {RACES.includes(rule) ? "Rehearse this race" : "Rehearse this"}
    </PageLink>
  );
}
