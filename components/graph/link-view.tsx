import { LINK_STYLES } from "@/lib/present/layout/graph";
import { linkPaths } from "@/lib/present/layout/link-paths";
import type { Link } from "@/lib/present/layout/scene";

/** Goes inside an svg element. */
export function LinkView({ link, lit, opacity }: { link: Link; lit?: boolean; opacity?: number }) {
  const { tone, dashes } = LINK_STYLES[link.kind];
  const { line, head, width, isSolid } = linkPaths(link);
  return (
    <g
      data-tone={tone}
      data-link={link.label ? link.kind : undefined}
      className={tone !== "idle" ? "text-tone" : lit ? "text-ink" : "text-edge"}
      opacity={opacity}
      fill="none"
      stroke="currentColor"
      strokeWidth={width}
      strokeLinejoin="round"
    >
      {link.label && <title>{link.label}</title>}
      <path d={line} strokeDasharray={dashes} />
      <path d={line} stroke="transparent" strokeWidth={8} className="[pointer-events:stroke]" />
      <path d={head} {...(isSolid && { fill: "currentColor", strokeWidth: 1 })} />
    </g>
  );
}
