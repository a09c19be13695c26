import { useMemo } from "react";
import { acrossUnits } from "@/lib/present/layout/across-units";
import { chainOf } from "@/lib/present/layout/chain";
import { unitGraph } from "@/lib/present/layout/unit-graph";
import type { Mark } from "@/lib/view/marks";
import type { UnitView } from "@/lib/view/views";
import { useEstate } from "@/components/data/live-estate";
import { findNode, nodesById } from "@/components/data/selection";
import { useAddress } from "@/components/data/use-address";

/** What the user has picked: a finding, with the nodes that it names, or a node. */
function seedsOf(view: UnitView, node: string | undefined, finding: string | undefined) {
  const named = finding ? [...nodesById(view).values()].filter(({ findings }) => findings.includes(finding)) : [];
  if (named.length > 0) return { name: "the finding", ids: named.map(({ id }) => id) };
  const picked = findNode(view, node);
  return picked && { name: picked.ref.name, ids: [picked.id] };
}

/** A unit's graph, narrowed to the chain of what is picked. A detached view has no estate around it. */
export function useUnitGraph(view: UnitView, marks: ReadonlyMap<string, Mark> | undefined, detached: boolean) {
  const { node, finding } = useAddress().parameters;
  const estate = useEstate();
  const whole = useMemo(() => unitGraph(view, marks), [view, marks]);
  const seeds = useMemo(() => seedsOf(view, node, finding), [view, node, finding]);
  const units = seeds && !detached ? estate.units : undefined;
  const chain = useMemo(
    () => seeds && chainOf(units ? acrossUnits(whole, view, seeds.ids, units) : whole, seeds.ids),
    [whole, view, seeds, units],
  );
  return { graph: chain?.graph ?? whole, chain, chainName: seeds?.name ?? "" };
}
