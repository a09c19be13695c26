import type { UnitView } from "@/lib/view/views";
import type { NodeReport } from "@/lib/model/report";
import { changeAddress } from "./use-address";

/** In the URL, says that the user has put the inspector's own choice away. */
const NO_NODE = "none";

/** A node or a gate belongs to one picture, so these go with every change to another. */
export const NO_SELECTION = { node: undefined, gate: undefined, finding: undefined };

export function selectNode(node: string | undefined): void {
  changeAddress({ ...NO_SELECTION, node: node ?? NO_NODE }, "replace");
}

export function selectGate(wave: string | undefined): void {
  changeAddress({ ...NO_SELECTION, gate: wave }, "replace");
}

/** Focuses the graph on the chain of what the finding names. */
export function selectFinding(finding: string | undefined): void {
  changeAddress({ finding }, "replace");
}

export function openUnit(unit: string, node?: string): void {
  const folds = { open: undefined, unfold: undefined, needs: undefined };
  changeAddress({ ...NO_SELECTION, ...folds, unit, node, find: undefined, attempt: undefined });
}

/** The unit's own nodes, and those in other units that it needs. */
export function nodesById({ outside, nodes }: UnitView): Map<string, NodeReport<string>> {
  return new Map([...outside, ...nodes].map((node) => [node.id, node]));
}

export function findNode(view: UnitView, id: string | undefined): NodeReport<string> | undefined {
  if (id === undefined) return undefined;
  return view.nodes.find((node) => node.id === id) ?? view.outside.find((node) => node.id === id);
}

/** Until the user picks something, the inspector shows the cause that the headline is about. */
export function selectedNode(view: UnitView, id: string | undefined, gate: string | undefined) {
  if (id !== undefined || gate !== undefined) return findNode(view, id);
  const { story, tone } = view.unit.headline;
  if (tone !== "error" && tone !== "warning") return undefined;
  return findNode(view, view.stories.find((told) => told.id === story)?.node);
}
