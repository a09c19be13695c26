import type { UnitSummary } from "@/lib/model/report";
import { CONTROLLER_NAMES } from "@/lib/view/words";
import { Icon } from "@/components/widgets/icon";

/** The unit in its controller's own pages, where their address is known. */
export function ControllerLink({ unit: { controller, webAddress } }: { unit: UnitSummary<string> }) {
  if (!webAddress) return null;
  return (
    <a
      href={webAddress}
      target="_blank"
      rel="noreferrer"
      className="link ml-1 inline-flex items-center gap-1 py-1 text-xs"
    >
      Open in {CONTROLLER_NAMES[controller]} <Icon name="external" className="size-3" />
    </a>
  );
}
