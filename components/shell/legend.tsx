import type { ReactNode } from "react";
import { ACTUAL_MARKS, BELIEVED_MARKS, gateMark } from "@/lib/view/marks";
import { LINE_DASHES, type Link } from "@/lib/present/layout/scene";
import { Dialog } from "@/components/widgets/dialog";
import { Section } from "@/components/controls/section";
import { StateMark, StatePill } from "@/components/marks/state-mark";

const LINES: (Pick<Link, "tone" | "line"> & { meaning: string })[] = [
  { tone: "bad", line: "solid", meaning: "Broken now, or a deadlock" },
  { tone: "warn", line: "dashed", meaning: "A race: nothing guarantees the order" },
  { tone: "idle", line: "solid", meaning: "The provider is sure to come first" },
  { tone: "idle", line: "dotted", meaning: "Made at run time, or unknown" },
];

const KEYS = [
  ["Ctrl K or /", "Search, and go anywhere"],
  ["Arrow keys", "Move between the cards of a graph"],
  ["Enter", "Inspect a card; again, to open its unit"],
  ["Esc", "Clear the selection"],
  ["+ − 0", "Zoom in, zoom out, fit"],
  ["?", "Show this legend"],
];

function Term({ term, example, children }: { term: string; example: ReactNode; children: string }) {
  return (
    <div className="rounded-xl border border-line p-3.5">
      <dt className="flex items-center justify-between font-semibold">
        {term} {example}
      </dt>
      <dd className="mt-1.5 text-muted">{children}</dd>
    </div>
  );
}

export function Legend({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="How to read Wavegate" onClose={onClose}>
      <div className="flex flex-col gap-5 p-5">
        <p>Waves run from left to right. A gate after each wave decides when the next may start.</p>
        <dl className="grid gap-3 sm:grid-cols-2">
          <Term term="Believed" example={<StateMark mark={BELIEVED_MARKS.Healthy} />}>
            What Argo CD or Flux sees. This alone opens the gate. It is struck through where it is wrong.
          </Term>
          <Term term="Actual" example={<StateMark mark={ACTUAL_MARKS.failed} />}>
            Whether it can do its job now, followed down to Pods, endpoints and Events.
          </Term>
          <Term term="A gate holds" example={<StatePill mark={gateMark({ verdict: "holds" })} />}>
            Passing it proves that the operators and CRDs before it are ready.
          </Term>
          <Term term="A gate leaks" example={<StatePill mark={gateMark({ verdict: "leaks" })} />}>
            It can open before they are ready. It turns red when it has let a wave run ahead.
          </Term>
        </dl>
        <div className="grid gap-5 sm:grid-cols-2">
          <Section title="Arrows lead to what needs it">
            {LINES.map(({ tone, line, meaning }) => (
              <p key={meaning} className="flex items-center gap-3">
                <svg aria-hidden data-tone={tone} viewBox="0 0 36 4" className="w-9 shrink-0 stroke-tone">
                  <path d="M1 2h34" strokeWidth={2} strokeLinecap="round" strokeDasharray={LINE_DASHES[line]} />
                </svg>
                {meaning}
              </p>
            ))}
            <p className="text-muted">A dashed card is in no manifest. A stack of cards is several resources.</p>
          </Section>
          <Section title="Keys">
            {KEYS.map(([keys, meaning]) => (
              <p key={keys} className="flex items-start justify-between gap-3">
                {meaning} <kbd className="chip shrink-0 font-sans">{keys}</kbd>
              </p>
            ))}
          </Section>
        </div>
      </div>
    </Dialog>
  );
}
