import { useMemo } from "react";
import type { UnitView } from "@/lib/api/views";
import { figure } from "@/lib/layout/words";
import { needMark, toneRank } from "@/lib/layout/marks";
import { indexFindings, nodeMark } from "@/lib/layout/node-mark";
import { uniqueBy } from "@/lib/model/collections";
import type { NeedReport } from "@/lib/model/report";
import { NodeList, type NodeRow } from "./node-list";

function useNodes(view: UnitView) {
  return useMemo(() => new Map([...view.outside, ...view.nodes].map((node) => [node.id, node])), [view]);
}

/** The nodes that share a card. */
export function Siblings({ view, ids, current }: { view: UnitView; ids: string[]; current: string }) {
  const nodes = useNodes(view);
  const findings = indexFindings(view.findings);
  const rows = ids.flatMap((id) => nodes.get(id) ?? []).map((node) => ({ node, mark: nodeMark(node, findings) }));
  return <NodeList title={`${figure(ids.length)} in this card`} rows={rows} current={current} />;
}

export function Needs({ view, node }: { view: UnitView; node: string }) {
  const nodes = useNodes(view);
  const rowsOf = (own: "consumer" | "provider", other: "consumer" | "provider") =>
    view.needs
      .filter((need) => need[own] === node)
      .sort((a, b) => weight(a) - weight(b))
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

const weight = (need: NeedReport<string>) => toneRank(needMark(need).tone);
