import type { ReactNode } from "react";
import { ACTUAL_MARKS, BELIEVED_MARKS, gateMark } from "@/lib/view/marks";
import { LINK_KINDS } from "@/lib/present/layout/graph";
import { linkEntry } from "@/lib/present/layout/scene-key";
import { KeyTerm } from "@/components/graph/graph-key";
import { Dialog } from "@/components/widgets/dialog";
import { Section } from "@/components/controls/section";
import { StateMark, StatePill } from "@/components/marks/state-mark";

const KEYS = [
  ["Ctrl K or /", "Search, and go anywhere"],
  ["Arrow keys", "Move between the cards of a graph"],
  ["Enter", "Show a card’s chain; again, open its unit"],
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
          <Section title="The card at an arrow’s head">
            <ul className="flex flex-col gap-1">
              {LINK_KINDS.map((kind) => (
                <KeyTerm key={kind} entry={linkEntry(kind)} />
              ))}
            </ul>
            <p className="text-muted">A dashed card is in no manifest. A card with a plus opens.</p>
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
