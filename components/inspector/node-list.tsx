import { shortKind } from "@/lib/view/words";
import type { Mark } from "@/lib/view/marks";
import type { NodeReport } from "@/lib/model/report";
import { Paged } from "@/components/controls/paged";
import { StateMark } from "@/components/marks/state-mark";
import { selectNode } from "@/components/data/selection";
import { Section } from "@/components/controls/section";

export interface NodeRow {
  node: NodeReport<string>;
  mark: Mark;
  why?: string;
}

/** Other nodes, each a click away. */
export function NodeList({ title, rows }: { title: string; rows: NodeRow[] }) {
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <div className="-mx-2">
        <Paged items={rows} size={5}>
          {(shown) => (
            <ul>
              {shown.map(({ node, mark, why }, index) => (
                <li key={index}>
                  <button
                    type="button"
                    onClick={() => selectNode(node.id)}
                    className="w-full rounded-lg px-2 py-1 text-left -outline-offset-2 hover:bg-canvas"
                  >
                    <span className="flex items-baseline justify-between gap-3">
                      <span className="min-w-0">
                        <span className="text-muted">{shortKind(node.ref.kind)}</span> {node.ref.name}
                      </span>
                      <StateMark mark={mark} className="max-w-1/2 shrink-0 text-xs" />
                    </span>
                    {why && <span className="block text-xs text-muted">{why}</span>}
                  </button>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Section>
  );
}
