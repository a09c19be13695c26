import { useMemo, useState, type ReactNode } from "react";
import { revisionLines } from "@/lib/present/layout/revisions";
import type { Card } from "@/lib/present/layout/scene";
import type { Mark } from "@/lib/view/marks";
import type { UnitView } from "@/lib/view/views";
import { EmptyState } from "@/components/controls/empty-state";
import { UnresolvedList } from "@/components/coverage/unresolved-list";
import { useEstate } from "@/components/data/live-estate";
import { findNode, openUnit, selectedNode, selectGate, selectNode } from "@/components/data/selection";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { useIsWide } from "@/components/data/use-is-wide";
import { ChainNote } from "@/components/graph/chain-note";
import { SceneCanvas } from "@/components/graph/scene-canvas";
import { Inspector } from "@/components/inspector/inspector";
import { Icon } from "@/components/widgets/icon";
import { Segmented } from "@/components/widgets/segmented";
import { UnitTable } from "./unit-table";
import { useUnitGraph } from "./use-unit-graph";

interface UnitWorkspaceProps {
  /** The unit can be live, replayed, rehearsed or of another revision. */
  view: UnitView;
  /** What names the unit, on the left of the switch between graph and table. */
  heading: ReactNode;
  /** The answer, above the graph. */
  answer?: ReactNode;
  /** The slot under the graph. */
  below?: ReactNode;
  /** The view is not the server's own, so its manifests and patches cannot be asked for. */
  detached?: boolean;
  /** Marks that cards show in place of health. The map must keep its identity. */
  marks?: ReadonlyMap<string, Mark>;
  /** What a saved picture says of its revisions, when they are not the server's own. */
  revisions?: string[];
}

const DISPLAYS = [
  { value: "graph", label: "Graph" },
  { value: "table", label: "Table" },
] as const;

function NothingToDraw({ view }: { view: UnitView }) {
  if (view.unit.contents !== "unread" && view.unresolved.length === 0)
    return <EmptyState title="This unit applies nothing" />;
  return (
    <EmptyState tone="unknown" title="The contents of this unit could not be read">
      <UnresolvedList unresolved={view.unresolved} />
    </EmptyState>
  );
}

/** From these widths in rem, the inspector stands beside the graph, and has room there unasked. */
const WIDTHS = { beside: 64, unasked: 90 };

/** The graph or table of any UnitView, with its inspector. The selection is in the URL. */
export function UnitWorkspace({
  view,
  heading,
  answer,
  below,
  detached = false,
  marks,
  revisions,
}: UnitWorkspaceProps) {
  const { parameters } = useAddress();
  const estate = useEstate();
  const display = parameters.view === "table" ? "table" : "graph";
  const node = useMemo(
    () => selectedNode(view, parameters.node, parameters.gate),
    [view, parameters.node, parameters.gate],
  );
  const { graph, chain, chainName } = useUnitGraph(view, marks, detached);

  const isBeside = useIsWide(WIDTHS.beside);
  const opensUnasked = useIsWide(WIDTHS.unasked) && view.unit.state !== "planned";
  const [isWanted, setWanted] = useState<boolean>();
  const isPicked = (parameters.node !== undefined && node !== undefined) || parameters.gate !== undefined;
  const showsInspector = !isBeside || isPicked || (isWanted ?? opensUnasked);

  function toggleInspector() {
    setWanted(!showsInspector);
    if (isPicked) selectNode(undefined);
  }

  function onSelect(card: Card | undefined) {
    if (card?.opens && !findNode(view, card.id)) openUnit(card.opens);
    else selectNode(card?.id);
  }

  function caption() {
    const { ref, headline } = view.unit;
    const drawn = new Set(graph.items.map(({ opens }) => opens));
    const units = [view.unit, ...estate.units.filter(({ id }) => drawn.has(id))];
    return {
      title: `${ref.kind} ${ref.name}${chain ? `: the chain of ${chainName}` : ""}`,
      lines: [headline.title, ...(revisions ?? revisionLines(units, estate))],
    };
  }

  return (
    <div className="flex min-h-0 min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] grid-rows-[auto_minmax(0,1fr)] flex-col lg:grid">
      <div className="flex flex-col gap-2 px-3 pt-2.5">
        <div className="flex items-center gap-2 max-lg:flex-wrap">
          <div className="min-w-0 flex-1">{heading}</div>
          {chain && display === "graph" && (
            <div className="min-w-0 max-lg:order-last max-lg:w-full lg:max-w-1/2">
              <ChainNote name={chainName} chain={chain} onClear={() => selectNode(undefined)} />
            </div>
          )}
          <Segmented
            label="Display"
            value={display}
            options={DISPLAYS}
            onChange={(value) => changeAddress({ view: value === "table" ? value : undefined })}
          />
          {isBeside && (
            <button
              type="button"
              aria-expanded={showsInspector}
              className="button aria-expanded:bg-sunken"
              onClick={toggleInspector}
            >
              <Icon name="sidebar" className="rotate-180 text-muted" /> Details
            </button>
          )}
        </div>
        {answer}
      </div>
      {/* On a phone the inspector is a sheet that sticks inside this element, and so cannot cover the answer. */}
      <div className="flex flex-1 flex-col lg:contents">
        <div className="flex min-h-0 min-w-0 flex-1 flex-col gap-2 px-3 pt-1.5 pb-2 lg:col-start-1 lg:row-start-2 lg:overflow-y-auto">
          {view.nodes.length === 0 ? (
            <NothingToDraw view={view} />
          ) : display === "table" ? (
            <UnitTable view={view} selected={node?.id} marks={marks} />
          ) : (
            <div className="flex flex-1 flex-col lg:min-h-[var(--least-graph,20rem)]">
              <SceneCanvas
                key={view.unit.id}
                graph={graph}
                name={view.unit.ref.name}
                caption={caption}
                selected={showsInspector ? node?.id : undefined}
                onSelect={onSelect}
                onOpen={openUnit}
                onGate={selectGate}
                inPage={!isBeside}
              />
            </div>
          )}
          {below}
        </div>
        {showsInspector && <Inspector view={view} node={node} detached={detached} />}
      </div>
    </div>
  );
}
