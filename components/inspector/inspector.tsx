import { useAddress } from "@/components/data/use-address";
import { NodePanel, type NodePanelProps } from "./node-panel";
import { GatePanel, UnitPanel } from "./unit-panel";

type InspectorProps = Omit<NodePanelProps, "node"> & Partial<Pick<NodePanelProps, "node">>;

/** On a phone, what the user has picked slides over the page, since the graph would push it out of sight. */
const SHEET =
  "max-lg:sticky max-lg:bottom-0 max-lg:z-20 max-lg:max-h-[45dvh] max-lg:rounded-t-2xl max-lg:border-line-strong max-lg:shadow-[0_-8px_32px_rgb(0_0_0/0.22)]";

/** Explains the selected node or gate, and otherwise the unit. */
export function Inspector({ view, node, detached: isForeign }: InspectorProps) {
  const { parameters } = useAddress();
  // History holds no manifests.
  const detached = Boolean(isForeign) || parameters.at !== undefined;
  const gate = view.unit.waves.find((wave) => wave.id === parameters.gate && wave.gate);
  const picked = node ? parameters.node !== undefined : gate !== undefined;
  return (
    <section
      key={node?.id ?? gate?.id ?? view.unit.id}
      aria-label="Inspector"
      data-inspector
      tabIndex={0}
      className={`flex shrink-0 flex-col gap-4.5 overflow-y-auto border-line bg-surface p-4 -outline-offset-2 wrap-anywhere *:shrink-0 max-lg:border-t lg:col-start-2 lg:row-span-2 lg:row-start-1 lg:w-88 lg:border-l 2xl:w-96 ${picked ? SHEET : ""}`}
    >
      {node ? (
        <NodePanel view={view} node={node} detached={detached} />
      ) : gate ? (
        <GatePanel wave={gate} />
      ) : (
        <UnitPanel view={view} detached={detached} />
      )}
    </section>
  );
}
