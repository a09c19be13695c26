import { memo } from "react";
import { NAMES, ROWS, type Card, type Density } from "@/lib/present/layout/scene";
import { Name } from "@/components/marks/name";
import { StateIcon, StateMark } from "@/components/marks/state-mark";
import { Icon } from "@/components/widgets/icon";
import { Tooltip } from "@/components/widgets/tooltip";

interface CardViewProps {
  card: Card;
  lines: Density["lines"];
  chosen: boolean;
  tabbable: boolean;
}

function outlineOf({ mark, cause, inferred, aside, fold }: Card, chosen: boolean): string {
  if (aside) return "border-line bg-canvas text-muted grayscale hover:border-edge";
  const troubled = mark.tone === "bad" || mark.tone === "warn";
  // A rebuild can have a dozen causes, and a dozen halos point at nothing.
  if (troubled && cause && (chosen || mark.tone === "bad"))
    return "border-tone bg-wash shadow-[0_0_0_1px_var(--tone),0_0_0_5px_color-mix(in_srgb,var(--glow)_20%,transparent)]";
  const border = troubled ? "border-glow/70" : "border-line-strong hover:border-edge";
  const stacked = "shadow-[2px_2px_0_-1px_var(--raised),2px_2px_0_0_var(--line-strong)]";
  return `${border} ${troubled && cause ? "bg-wash" : "bg-raised"} ${inferred ? "border-dashed" : ""} ${fold ? stacked : ""}`;
}

function State({ card: { mark, disproved } }: { card: Card }) {
  return (
    <>
      {disproved && <s className="shrink-0 font-normal text-muted">{disproved}</s>}
      <StateMark mark={mark} />
    </>
  );
}

/** The name is the last thing to go: it is cut only once the kind has been. */
function Face({ card, lines }: Pick<CardViewProps, "card" | "lines">) {
  const { kind, name, short = name, remark, mark, fold, opens, note, height } = card;
  const title = fold ? (
    <span className="max-w-full shrink-0 truncate">{kind}</span>
  ) : (
    <Name telling={card.telling}>{lines < 3 ? short : name}</Name>
  );
  const aside = "min-w-0 flex-1 truncate font-normal text-muted";
  if (lines === 1 && height > NAMES.cardHeight)
    return (
      <span className="line-clamp-3 text-xs font-medium tracking-tight wrap-anywhere">
        <StateIcon mark={mark} className="mr-1 inline align-[-1px] text-[11px]" />
        {fold ? kind : short} {!opens && !fold && <span className="text-2xs font-normal text-muted">{kind}</span>}
      </span>
    );
  if (lines === 1)
    return (
      <span className="flex w-full items-center gap-1 text-xs font-medium tracking-tight">
        <StateIcon mark={mark} className="text-[11px]" />
        {title}
        {!opens && <span className={`${aside} text-2xs`}>{fold ? card.width > ROWS.snug && name : kind}</span>}
      </span>
    );
  if (lines === 2)
    return (
      <>
        <span className="flex w-full items-baseline gap-1.5 leading-4.5 font-semibold tracking-tight">
          {title}
          {!opens && <span className={`${aside} text-2xs`}>{fold ? name : kind}</span>}
        </span>
        <span className="flex w-full gap-1.5 text-2xs font-medium">
          <State card={card} />
          {card.after && <span className={`${aside} text-right`}>after {card.after}</span>}
        </span>
      </>
    );
  return (
    <>
      <span className={`w-full truncate text-xs text-muted ${opens || fold ? "pr-4" : ""}`}>
        {fold ? name : remark ? `${kind} · ${remark}` : kind}
      </span>
      <span className="flex w-full text-[14px] font-semibold tracking-tight">{title}</span>
      <span className="flex w-full gap-1.5 text-xs leading-4.5 font-medium">
        <State card={card} />
      </span>
      {lines === 4 && note && (
        <span className="mt-0.5 line-clamp-2 text-2xs leading-3.5 wrap-anywhere text-muted">{note}</span>
      )}
    </>
  );
}

/** Clicks and keys are handled by the canvas, which finds the card by `data-card`. */
export const CardView = memo(function CardView({ card, lines, chosen, tabbable }: CardViewProps) {
  const { x, y, width, height, kind, remark, name, mark, disproved, opens, fold } = card;
  const state = disproved ? `believed ${disproved}, actually ${mark.word}` : mark.word;
  const corner = `absolute top-0 right-0 grid size-6 place-items-center rounded-md ${lines > 2 ? "m-0.5" : ""}`;
  const isShy = lines < 3 && !chosen;
  return (
    <div data-tone={mark.tone} className="group/card absolute" style={{ left: x, top: y, width, height }}>
      <Tooltip text={[remark ? `${kind} · ${remark}` : kind, name, state, card.note].filter(Boolean).join("\n")}>
        <button
          type="button"
          data-card={card.id}
          data-cause={card.cause || undefined}
          aria-label={`${kind} ${name}: ${state}`}
          aria-pressed={fold ? undefined : chosen}
          aria-expanded={fold ? false : undefined}
          tabIndex={tabbable ? 0 : -1}
          className={`flex size-full scroll-m-6 scroll-mt-20 flex-col justify-center overflow-hidden border text-left focus-visible:outline-3 focus-visible:outline-accent aria-pressed:outline-2 ${lines === 1 ? "rounded-md px-1.5" : "rounded-lg px-2.5"} ${fold && lines < 3 && card.height <= ROWS.cardHeight ? "pr-5" : ""} ${card.cause ? "outline-offset-0 outline-tone" : "outline-offset-1 outline-accent"} ${outlineOf(card, chosen)}`}
        >
          <Face card={card} lines={lines} />
          {fold && (
            <span className={`${corner} text-accent`}>
              <Icon name="plus" />
            </span>
          )}
        </button>
      </Tooltip>
      {opens && (
        <button
          type="button"
          tabIndex={-1}
          data-card={card.id}
          data-opens
          aria-label={`Open ${name}`}
          className={`${corner} text-muted hover:bg-sunken hover:text-ink ${isShy ? "invisible bg-sunken group-hover/card:visible" : ""}`}
        >
          <Icon name="next" />
        </button>
      )}
    </div>
  );
});
