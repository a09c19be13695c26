import { useMemo, useState } from "react";
import type { UnitView } from "@/lib/view/views";
import { believedMark, gateMark, needMark, WAVE_MARKS, worstNeedFirst, type Mark } from "@/lib/view/marks";
import { checkMark, indexFindings, nodeMark } from "@/lib/present/layout/node-mark";
import { ROLE_TITLES } from "@/lib/present/layout/unit-graph";
import { shortKind, waveTitle } from "@/lib/view/words";
import { groupBy } from "@/lib/base/collections";
import type { NeedReport, NodeReport, WaveSummary } from "@/lib/model/report";
import { hasWords, TextFilter } from "@/components/controls/filters";
import { Paged } from "@/components/controls/paged";
import { useAddress } from "@/components/data/use-address";
import { Prose } from "@/components/marks/prose";
import { StateMark, StatePill } from "@/components/marks/state-mark";
import { nodesById, selectNode } from "@/components/data/selection";
import { TextTooltip } from "@/components/widgets/tooltip";

type Node = NodeReport<string>;

const MOST_NEEDS = 3;

function WaveHeading({ wave }: { wave: WaveSummary<string> | undefined }) {
  return (
    <tr className="bg-canvas">
      <th scope="rowgroup" colSpan={5} className="font-normal">
        <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span className="font-semibold">{wave ? `${waveTitle(wave)} ${wave.name ?? ""}` : "Other units"}</span>
          {wave && wave.state !== "planned" && <StateMark mark={WAVE_MARKS[wave.state]} />}
          {wave?.gate && !wave.gate.perDependency && (
            <>
              <StatePill mark={{ ...gateMark(wave.gate), word: `gate ${gateMark(wave.gate).word}` }} />
              <span className="text-xs text-muted">
                <Prose>{wave.gate.why}</Prose>
              </span>
            </>
          )}
        </span>
      </th>
    </tr>
  );
}

function NeedsCell({ needs, nodes }: { needs: NeedReport<string>[]; nodes: Map<string, Node> }) {
  const [isOpen, setOpen] = useState(false);
  const sorted = needs.toSorted(worstNeedFirst);
  return (
    <td className="text-xs">
      {(isOpen ? sorted : sorted.slice(0, MOST_NEEDS)).map((need, index) => (
        <TextTooltip key={index} text={need.gate?.why ?? need.why}>
          <p className="flex gap-2">
            <span className="max-w-48 truncate">{nodes.get(need.provider)?.ref.name}</span>
            <StateMark mark={needMark(need)} />
          </p>
        </TextTooltip>
      ))}
      {needs.length > MOST_NEEDS && (
        <button type="button" aria-expanded={isOpen} className="link py-1" onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show fewer" : `Show ${needs.length - MOST_NEEDS} more`}
        </button>
      )}
    </td>
  );
}

/** Everything that the graph shows, with nothing folded. */
export function UnitTable({
  view,
  selected,
  marks,
}: {
  view: UnitView;
  selected?: string;
  marks: ReadonlyMap<string, Mark> | undefined;
}) {
  const { find } = useAddress().parameters;
  const { rows, nodes, needs } = useMemo(() => {
    const findings = indexFindings(view.findings);
    const nodes = nodesById(view);
    return {
      rows: [...nodes.values()].map((node) => ({ node, mark: marks?.get(node.id) ?? nodeMark(node, findings) })),
      nodes,
      needs: groupBy(view.needs, (need) => need.consumer),
    };
  }, [view, marks]);
  const matching = find
    ? rows.filter(({ node, mark }) => hasWords(`${node.ref.kind} ${node.ref.name} ${mark.word}`, find))
    : rows;

  const body = (shown: typeof rows) =>
    [...groupBy(shown, ({ node }) => (node.unit === view.unit.id ? node.wave : ""))].map(([wave, members]) => (
      <tbody key={wave}>
        <WaveHeading wave={view.unit.waves.find(({ id }) => id === wave)} />
        {members.map(({ node, mark }) => (
          <tr key={node.id} className={node.id === selected ? "bg-sunken" : ""}>
            <th scope="row" className="min-w-44 font-normal">
              <button
                type="button"
                aria-pressed={node.id === selected}
                onClick={() => selectNode(node.id)}
                className="text-left hover:underline"
              >
                <span className="block text-2xs text-muted">{shortKind(node.ref.kind)} </span>
                <span className="font-medium wrap-anywhere">{node.ref.name}</span>
              </button>
            </th>
            <td className="text-muted">{ROLE_TITLES[node.role]}</td>
            <td>{node.believed ? <StateMark mark={believedMark(node.believed)} /> : checkMark(node).word}</td>
            <td>{(node.actual ?? node.mark ?? node.inferred ?? marks) && <StateMark mark={mark} />}</td>
            <NeedsCell needs={needs.get(node.id) ?? []} nodes={nodes} />
          </tr>
        ))}
      </tbody>
    ));

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2">
      <TextFilter name="find" label="Filter by kind, name or state" className="shrink-0" />
      <div role="group" aria-label="Resources" tabIndex={0} className="panel min-h-0 overflow-auto">
        <Paged items={matching} size={100}>
          {(shown) => (
            <table className="data-table">
              <thead>
                <tr>
                  {["Resource", "Role", view.nodes[0]?.believed ? "Believed" : "Check", "State", "Waits for"].map(
                    (title) => (
                      <th key={title} scope="col">
                        {title}
                      </th>
                    ),
                  )}
                </tr>
              </thead>
              {body([...shown])}
            </table>
          )}
        </Paged>
        {matching.length === 0 && <p className="p-6 text-center text-muted">No resource matches.</p>}
      </div>
    </div>
  );
}
