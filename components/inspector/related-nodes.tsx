import { useMemo } from "react";
import type { UnitView } from "@/lib/view/views";
import { needMark, worstNeedFirst } from "@/lib/view/marks";
import { uniqueBy } from "@/lib/base/collections";
import { nodesById } from "@/components/data/selection";
import { NodeList, type NodeRow } from "./node-list";

export function Needs({ view, node }: { view: UnitView; node: string }) {
  const nodes = useMemo(() => nodesById(view), [view]);
  const rowsOf = (own: "consumer" | "provider", other: "consumer" | "provider") =>
    view.needs
      .filter((need) => need[own] === node)
      .sort(worstNeedFirst)
      .flatMap((need): NodeRow[] => {
        const related = nodes.get(need[other]);
        const why =
          own === "consumer"
            ? (need.gate?.why ?? need.why) + (need.confidence === "guess" ? " (a guess)" : "")
            : undefined;
        return related ? [{ node: related, mark: needMark(need), why }] : [];
      });
  return (
    <>
      <NodeList title="Needs" rows={rowsOf("consumer", "provider")} />
      <NodeList title="Needed by" rows={uniqueBy(rowsOf("provider", "consumer"), (row) => row.node.id)} />
    </>
  );
}
