import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import type { Card } from "@/lib/present/layout/scene";
import { Icon } from "@/components/widgets/icon";
import { Name } from "@/components/marks/name";
import { StateMark } from "@/components/marks/state-mark";
import { Tooltip } from "@/components/widgets/tooltip";

export type CardNode = Node<{ card: Card; chosen: boolean; tabbable: boolean }, "card">;

const LONG_TITLE = 19;

function outlineOf({ mark, cause, inferred }: Card, chosen: boolean): string {
  const troubled = mark.tone === "bad" || mark.tone === "warn";
  // A rebuild can have a dozen causes, and a dozen halos point at nothing.
  if (troubled && cause && (chosen || mark.tone === "bad"))
    return "border-tone bg-wash shadow-[0_0_0_1px_var(--tone),0_0_0_7px_color-mix(in_srgb,var(--glow)_20%,transparent)]";
  const border = troubled ? "border-glow/70" : "border-line-strong hover:border-edge";
  return `${border} ${troubled && cause ? "bg-wash" : "bg-raised"} ${inferred ? "border-dashed" : "shadow-xs"}`;
}

/** Clicks and keys are handled by the canvas, which finds the card by `data-card`. */
export function CardView({ data: { card, chosen, tabbable } }: NodeProps<CardNode>) {
  const { eyebrow, title, mark, disproved, members, opens } = card;
  const state = disproved ? `believed ${disproved}, actually ${mark.word}` : mark.word;
  return (
    <div data-tone={mark.tone} className="relative size-full">
      {members.length > 1 && (
        <div className="absolute inset-x-1.5 -bottom-1 h-4 rounded-b-lg border border-tint bg-raised" />
      )}
      <Tooltip text={`${eyebrow}\n${title}\n${state}`}>
        <button
          type="button"
          data-card={card.id}
          data-cause={card.cause || undefined}
          aria-label={`${eyebrow} ${title}: ${state}`}
          aria-pressed={chosen}

          tabIndex={tabbable ? 0 : -1}
          className={`relative flex size-full flex-col justify-center rounded-[10px] border px-2.5 text-left transition-colors aria-pressed:outline-2 focus-visible:outline-3 focus-visible:outline-accent ${card.cause ? "outline-offset-0 outline-tone" : "outline-offset-2 outline-accent"} ${outlineOf(card, chosen)}`}
        >
          <span className={`w-full truncate text-xs text-muted ${opens ? "pr-5" : ""}`}>{eyebrow}</span>
          <span
            className={`w-full truncate leading-5.5 tracking-tight font-semibold ${title.length > LONG_TITLE ? "text-[12.5px]" : "text-[14.5px]"}`}
          >
            {members.length > 1 ? title : <Name>{title}</Name>}
          </span>
          <span className="flex w-full gap-1.5 text-sm leading-4.5 font-medium">
            {disproved && <s className="font-normal text-muted">{disproved}</s>}
            <StateMark mark={mark} />
          </span>
        </button>
      </Tooltip>
      {opens && (
        <Tooltip text={`Open ${title}`}>
          <button
            type="button"
            tabIndex={-1}
            data-card={card.id}
            data-opens
            aria-label={`Open ${title}`}

            className="absolute top-0.5 right-0.5 grid size-7 place-items-center rounded-md text-muted hover:bg-sunken hover:text-ink"
          >
            <Icon name="next" />
          </button>
        </Tooltip>
      )}
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
    </div>
  );
}
