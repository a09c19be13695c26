import { useMemo, useState } from "react";
import { groupBy } from "@/lib/base/collections";
import type { OrderSettingChange } from "@/lib/features/diff/model";
import type { ReviewView } from "@/lib/features/diff/views";
import { fullName } from "@/lib/model/names";
import { unitId } from "@/lib/model/ref";
import { settingText } from "@/lib/present/format/diff-summary";
import { planRows, type PlanCard, type PlanRow } from "@/lib/present/layout/plan-rows";
import { rootsText } from "@/lib/view/alternatives";
import { figure, shortKind } from "@/lib/view/words";
import { Paged } from "@/components/controls/paged";
import { Prose } from "@/components/marks/prose";
import { StateIcon, StateMark } from "@/components/marks/state-mark";
import { Icon } from "@/components/widgets/icon";
import { showOnGraph } from "./unit-choice";

const CARDS_AT_FIRST = 4;
const MORE_CARDS = 60;
const ROWS_AT_FIRST = 6;

function Settings({ changes }: { changes: OrderSettingChange[] }) {
  return changes.map((change, index) => (
    <p key={index} className="mt-1 rounded bg-sunken px-1.5 py-0.5 font-mono text-2xs text-ink">
      {settingText(change, "→")}
    </p>
  ));
}

function Card({ card: { ref, mark, remarks, settings, isHarmed, leaves } }: { card: PlanCard }) {
  const outline = isHarmed ? "border-tone bg-wash" : `border-line-strong bg-raised ${leaves ? "border-dashed" : ""}`;
  return (
    <li
      data-tone={mark.tone}
      title={fullName(ref)}
      className={`w-full rounded-lg border px-2.5 py-1.5 wrap-anywhere sm:w-56 ${outline}`}
    >
      <p className="leading-4.5">
        <span className="text-xs text-muted">{shortKind(ref.kind)}</span>{" "}
        <span className="inline-block font-semibold tracking-tight">{ref.name}</span>
      </p>
      <p className="flex gap-1 text-xs font-medium text-tone">
        <StateIcon mark={mark} className="mt-0.5" /> {mark.word}
      </p>
      {remarks.length > 0 && (
        <p className="text-2xs text-muted">
          <Prose>{remarks.join(" · ")}</Prose>
        </p>
      )}
      <Settings changes={settings} />
    </li>
  );
}

interface WaveProps {
  title: string;
  cards: PlanCard[];
  /** Counts from 1. A wave that stands alone has none. */
  place?: number;
}

function Wave({ title, cards, place }: WaveProps) {
  const [limit, setLimit] = useState(CARDS_AT_FIRST);
  const heaviest = cards.toSorted((a, b) => b.weight - a.weight);
  const hidden = new Set(cards.length > limit + 1 ? heaviest.slice(limit) : []);
  const tally = [...groupBy([...hidden], ({ mark }) => mark.word)];
  // Beside others, a wave is two cards wide until its fold is opened.
  const width = place && limit === CARDS_AT_FIRST ? "sm:max-w-114" : "";
  return (
    <div className="flex max-w-full gap-1.5 max-sm:w-full">
      {place !== undefined && place > 1 && <Icon name="next" className="mt-9 text-base text-muted max-sm:hidden" />}
      <div className="min-w-0 flex-1">
        <p className="mb-1 text-xs font-semibold">
          {place && <span className="font-normal text-muted">{place > 1 ? "Then " : "First "}</span>}
          {title}
        </p>
        <ul className={`flex flex-wrap gap-1.5 ${width}`}>
          {cards.map((card, index) => !hidden.has(card) && <Card key={index} card={card} />)}
        </ul>
        {hidden.size > 0 && (
          <button type="button" className="link pt-1.5 text-left text-xs" onClick={() => setLimit(limit + MORE_CARDS)}>
            Show more: {tally.map(([word, alike]) => `${figure(alike.length)} ${word}`).join(", ")}
          </button>
        )}
      </div>
    </div>
  );
}

function Row({ row, rootCount }: { row: PlanRow; rootCount: number }) {
  const { ref, parent, mark, waitsForPerson, unread, waves, bystanders, settings, roots } = row;
  const facts = [ref.kind, parent && `in ${parent.name}`, ref.cluster && `on ${ref.cluster}`];
  const hasCards = waves.length + bystanders.length > 0;
  return (
    <li aria-label={fullName(ref)} className="grid md:grid-cols-[15rem_minmax(0,1fr)]">
      <div className="border-line px-4 py-2.5 wrap-anywhere md:border-r">
        <p className="text-xs text-muted">{facts.filter(Boolean).join(" ")}</p>
        <p className="flex flex-wrap items-center gap-x-2">
          <button
            type="button"
            title="Show it on the graph"
            onClick={() => showOnGraph(unitId(ref), roots?.[0])}
            className="link text-left text-[15px] leading-6 font-semibold tracking-tight text-ink"
          >
            {ref.name}
          </button>
          <StateMark mark={mark} className="text-xs font-medium" />
        </p>
        {roots && <p className="text-2xs text-muted">Roots: {rootsText(roots, rootCount)}</p>}
        <Settings changes={settings} />
      </div>
      <div className="flex flex-col justify-center gap-2 bg-canvas/60 px-4 py-2.5">
        {waitsForPerson && <p className="text-xs">Only once a person syncs or resumes it.</p>}
        {unread && (
          <p data-tone="unknown" className="text-xs text-tone wrap-anywhere">
            Not all is known: <Prose>{unread}</Prose>.
          </p>
        )}
        {!hasCards && !unread && <p className="text-xs text-muted">None of its resources changes.</p>}
        {hasCards && (
          <div className="flex flex-wrap gap-x-1.5 gap-y-3">
            {waves.map((wave, index) => (
              <Wave key={index} {...wave} place={waves.length > 1 ? index + 1 : undefined} />
            ))}
            {bystanders.length > 0 && <Wave title="Affected" cards={bystanders} />}
          </div>
        )}
      </div>
    </li>
  );
}

/** The whole merge in one picture: a row for each unit that takes part, with its waves in the order that they run. */
export function PlanBoard({ review }: { review: ReviewView }) {
  const rows = useMemo(() => planRows(review), [review]);
  return (
    <div className="panel overflow-hidden">
      <Paged items={rows} size={ROWS_AT_FIRST}>
        {(shown) => (
          <ul className="divide-y divide-line">
            {shown.map((row) => (
              <Row key={`${unitId(row.ref)} ${row.roots}`} row={row} rootCount={review.roots.length} />
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}
