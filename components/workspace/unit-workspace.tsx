import { useMemo, type ReactNode } from "react";
import type { UnitView } from "@/lib/view/views";
import { layoutUnit, linkUnit, type LayoutOptions } from "@/lib/present/layout/layout-unit";
import { EmptyState } from "@/components/controls/empty-state";
import { Segmented } from "@/components/widgets/segmented";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { SceneCanvas } from "@/components/graph/scene-canvas";
import { Inspector } from "@/components/inspector/inspector";
import { UnresolvedList } from "@/components/coverage/unresolved-list";
import { openUnit, selectedNode, selectGate, selectNode } from "@/components/data/selection";
import { UnitTable } from "./unit-table";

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
  marks?: LayoutOptions["marks"];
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

/** The graph or table of any UnitView, with its inspector. The selection is in the URL. */
export function UnitWorkspace({ view, heading, answer, below, detached, marks }: UnitWorkspaceProps) {
  const { parameters } = useAddress();
  const unfold = parameters.unfold !== undefined;
  const display = parameters.view === "table" ? "table" : "graph";
  const node = useMemo(
    () => selectedNode(view, parameters.node, parameters.gate),
    [view, parameters.node, parameters.gate],
  );
  const layout = useMemo(() => layoutUnit(view, { unfold, marks }), [view, unfold, marks]);
  const scene = useMemo(() => linkUnit(layout, view.needs, node?.id), [layout, view.needs, node?.id]);
  const card = node && layout.cardOf.get(node.id);

  const foldSwitch = (layout.foldsWaves || unfold) && (
    <button type="button" className="button" onClick={() => changeAddress({ unfold: unfold ? undefined : "all" })}>
      {unfold ? "Fold quiet waves" : "Unfold waves"}
    </button>
  );

  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col lg:flex-row">
      <div className="flex min-h-0 min-w-0 flex-1 flex-col gap-3 p-3 [--backdrop:var(--canvas)] lg:overflow-y-auto lg:px-4">
        <div className="flex items-center justify-between gap-3">
          {heading}
          <div className="shrink-0">
            <Segmented
              label="Display"
              value={display}
              options={DISPLAYS}
              onChange={(value) => changeAddress({ view: value === "table" ? value : undefined })}
            />
          </div>
        </div>
        {answer}
        {view.nodes.length === 0 ? (
          <NothingToDraw view={view} />
        ) : display === "table" ? (
          <UnitTable view={view} selected={node?.id} marks={marks} />
        ) : (
          <div className="flex min-h-112 flex-1 flex-col lg:min-h-[var(--least-graph,26rem)]">
            <SceneCanvas
              key={view.unit.id}
              scene={scene}
              name={view.unit.ref.name}
              caption={view.unit.headline.title}
              selected={card}
              onSelect={(chosen) => selectNode(chosen?.id)}
              onOpen={openUnit}
              onGate={(column) => selectGate(column.gateAfter)}
              tools={foldSwitch}
            />
          </div>
        )}
        {below}
      </div>
      <Inspector view={view} node={node} siblings={card?.members ?? []} detached={detached} />
    </div>
  );
}
