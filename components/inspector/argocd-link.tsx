import type { UnitSummary } from "@/lib/model/report";
import { Icon } from "@/components/widgets/icon";
import { useEstate } from "@/components/data/live-estate";
import { argoCdAddress } from "@/components/marks/web-links";

/** The unit in Argo CD's own pages, where their address is known. */
export function ArgoCdLink({ unit }: { unit: UnitSummary<string> }) {
  const address = argoCdAddress(useEstate().argocd, unit);
  if (!address) return null;
  return (
    <a href={address} target="_blank" rel="noreferrer" aria-label="Open in Argo CD" className="button">
      Argo CD <Icon name="external" className="text-muted" />
    </a>
  );
}
