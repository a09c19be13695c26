import { PageLink } from "@/components/controls/page-link";
import { useIsLimited } from "@/components/data/viewer";
import { Icon } from "@/components/widgets/icon";
import type { Finding } from "@/lib/model/finding";
import { traitsOf } from "@/lib/model/rule-traits";

export function RehearseLink({ finding }: { finding: Finding<string> }) {
  const { order, isLostRace } = traitsOf(finding);
  if (useIsLimited() || (!isLostRace && !order?.outcome)) return null;
  return (
    <PageLink page="/rehearsal" parameters={{ finding: finding.id }} className="button self-start">
      <Icon name="play" className="text-muted" /> {order?.outcome === "block" ? "Rehearse this" : "Rehearse this race"}
    </PageLink>
  );
}
