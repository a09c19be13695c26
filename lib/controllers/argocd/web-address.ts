import type { Unit } from "@/lib/model/unit";
import { instanceFor } from "./settings/instance-for";
import { isAtLeast, type ArgoSettings } from "./settings/model";

/** The unit's page in the installation that syncs it. */
export function argoWebAddress({ ref, definition, assumed }: Unit, settings: ArgoSettings): string | undefined {
  // A unit that lives on another cluster belongs to an installation there.
  if (assumed || ref.cluster) return undefined;
  const { url = "", version } = instanceFor(settings, definition);
  const isSet = ref.kind === "ApplicationSet";
  // The address comes from a manifest, so nothing but http and https may become a link.
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url) || (isSet && !isAtLeast(version, 3, 5))) return undefined;
  const { origin, pathname } = new URL(url);
  const path = [ref.namespace, ref.name].flatMap((part) => (part ? encodeURIComponent(part) : [])).join("/");
  return `${origin}${pathname.replace(/\/$/, "")}/${isSet ? "applicationsets" : "applications"}/${path}`;
}
