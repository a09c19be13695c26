import { useEffect } from "react";
import { SHAPES } from "@/lib/view/marks";
import { useLiveEstate } from "@/components/data/live-estate";
import { useAddress } from "@/components/data/use-address";

function iconOf(background: string, shape: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-4 -4 24 24"><rect x="-4" y="-4" width="24" height="24" rx="6" fill="${background}"/>${shape}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

const ICONS = {
  stale: iconOf("#566073", `<path d="${SHAPES.cross.stroke}" stroke="#fff" stroke-width="2.4"/>`),
  error: iconOf("#c0202c", `<path d="${SHAPES.triangle.fill}" fill="#fff"/>`),
  warning: iconOf("#b36b00", `<path d="${SHAPES.diamond.fill}" fill="#fff"/>`),
  calm: "/icon.svg",
};

/** A tab in the background still tells whether something is wrong now. */
export function useTabIcon(): void {
  const { estate, freshness } = useLiveEstate();
  const { path } = useAddress();
  const has = (severity: string) =>
    estate?.stories.some((story) => story.when === "now" && story.severity === severity);
  const icon = ICONS[freshness?.stale ? "stale" : has("error") ? "error" : has("warning") ? "warning" : "calm"];
  useEffect(() => document.querySelector('link[rel="icon"]')?.setAttribute("href", icon), [icon, path]);
}
