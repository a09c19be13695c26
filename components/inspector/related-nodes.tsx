import { useMemo } from "react";
import type { UnitView } from "@/lib/view/views";
import { needMark, worstNeedFirst } from "@/lib/view/marks";
import { indexFindings, nodeMark } from "@/lib/present/layout/node-mark";
import { figure } from "@/lib/view/words";
import { uniqueBy } from "@/lib/base/collections";
import { nodesById } from "@/components/data/selection";
import { NodeList, type NodeRow } from "./node-list";

/** The nodes that share a card. */
export function Siblings({ view, ids, current }: { view: UnitView; ids: string[]; current: string }) {
  const nodes = useMemo(() => nodesById(view), [view]);
  const findings = indexFindings(view.findings);
  const rows = ids.flatMap((id) => nodes.get(id) ?? []).map((node) => ({ node, mark: nodeMark(node, findings) }));
  return <NodeList title={`${figure(ids.length)} in this card`} rows={rows} current={current} />;
}

export function Needs({ view, node }: { view: UnitView; node: string }) {
  const nodes = useMemo(() => nodesById(view), [view]);
  const rowsOf = (own: "consumer" | "provider", other: "consumer" | "provider") =>
    view.needs
      .filter((need) => need[own] === node)
      .sort(worstNeedFirst)
      .flatMap((need): NodeRow[] => {
        const related = nodes.get(need[other]);
        const why = own === "consumer" ? need.why + (need.confidence === "guess" ? " (a guess)" : "") : undefined;
        return related ? [{ node: related, mark: needMark(need), why }] : [];
      });
  return (
    <>
      <NodeList title="Needs" rows={rowsOf("consumer", "provider")} />
      <NodeList title="Needed by" rows={uniqueBy(rowsOf("provider", "consumer"), (row) => row.node.id)} />
    </>
  );
}
