import { useState } from "react";
import type { UnitView } from "@/lib/view/views";
import { listSome } from "@/lib/model/names";
import { gateMark, needMark, worstNeedFirst } from "@/lib/view/marks";
import { figure, shortKind, waveTitle } from "@/lib/view/words";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import type { NeedReport, NodeReport, WaveSummary } from "@/lib/model/report";
import { TablePanel } from "@/components/controls/page-frame";
import { Prose } from "@/components/marks/prose";
import { StateIcon, StatePill } from "@/components/marks/state-mark";
import { nodesById } from "@/components/data/selection";
import { TextTooltip } from "@/components/widgets/tooltip";

const MOST_LINES = 6;
const MOST_GROUPS = 3;

function kindsIn(nodes: NodeReport<string>[]) {
  const kinds = [...groupBy(nodes, (node) => node.ref.kind)];
  const most = kinds.length > 3 ? 2 : 8;
  return kinds.map(([kind, members]) => ({ kind, names: members.map(({ ref }) => ref.name), most }));
}

function Contents({ nodes, isWhole }: { nodes: NodeReport<string>[]; isWhole: boolean }) {
  return kindsIn(nodes).map(({ kind, names, most }) => (
    <p key={kind}>
      <span className="text-muted">
        {shortKind(kind)} {names.length > 1 && `× ${figure(names.length)}`}
      </span>{" "}
      {listSome(names, isWhole ? Infinity : most)}
    </p>
  ));
}

interface WaveRowProps {
  wave: WaveSummary<string>;
  members: NodeReport<string>[];
  needs: NeedReport<string>[];
  nodes: ReadonlyMap<string, NodeReport<string>>;
}

function WaveRow({ wave, members, needs, nodes }: WaveRowProps) {
  const [isWhole, setWhole] = useState(false);
  const provides = [...new Set(members.flatMap((node) => node.provides ?? []))];
  const kinds = kindsIn(members);
  // `listSome` never hides just one.
  const isLong =
    needs.length > MOST_LINES ||
    provides.length > MOST_GROUPS + 1 ||
    kinds.some(({ names, most }) => names.length > most + 1);
  return (
    <tr>
      <th scope="row" className="font-semibold">
        {waveTitle(wave)} <span className="block text-xs font-normal text-muted">{wave.name}</span>
        {isLong && (
          <button
            type="button"
            aria-expanded={isWhole}
            className="link py-1 text-xs font-normal"
            onClick={() => setWhole(!isWhole)}
          >
            {isWhole ? "Show less" : "Show all"}
          </button>
        )}
      </th>
      <td>
        <Contents nodes={members} isWhole={isWhole} />
      </td>
      <td className="text-xs leading-5">{listSome(provides, isWhole ? Infinity : MOST_GROUPS)}</td>
      <td>
        {needs.slice(0, isWhole ? Infinity : MOST_LINES).map((need) => {
          const provider = nodes.get(need.provider);
          const mark = needMark(need);
          return (
            <TextTooltip key={need.provider} text={need.why}>
              <p data-tone={mark.tone} className="flex gap-1.5">
                <StateIcon mark={mark} labelled={mark.tone === "ok"} className="mt-1" />
                <span>
                  <span className="text-muted">{provider && shortKind(provider.ref.kind)}</span> {provider?.ref.name}{" "}
                  {mark.tone !== "ok" && <span className="text-xs whitespace-nowrap text-tone">{mark.word}</span>}
                </span>
              </p>
            </TextTooltip>
          );
        })}
        {!isWhole && needs.length > MOST_LINES && <p className="text-muted">and {needs.length - MOST_LINES} more</p>}
      </td>
      <td>
        {wave.gate && (
          <>
            <StatePill mark={gateMark(wave.gate)} />
            <p className="mt-1 text-xs text-muted">
              <Prose>{wave.gate.why}</Prose>
            </p>
          </>
        )}
      </td>
    </tr>
  );
}

/** Each wave: what is in it, what it provides, what it waits for, and whether its gate holds. */
export function WaveTable({ view }: { view: UnitView }) {
  const nodes = nodesById(view);
  const nodesIn = groupBy(view.nodes, (node) => node.wave);
  const worstFirst = view.needs.filter((need) => need.type !== "makes").sort(worstNeedFirst);
  const needsIn = groupBy(worstFirst, (need) => nodes.get(need.consumer)?.wave);
  return (
    <TablePanel label={`Waves of ${view.unit.ref.name}`}>
      <table className="data-table min-w-4xl table-fixed wrap-anywhere">
        <thead>
          <tr>
            <th scope="col" className="w-28">
              Wave
            </th>
            <th scope="col" className="w-[26%]">
              Contains
            </th>
            <th scope="col" className="w-[17%]">
              Provides
            </th>
            <th scope="col">Needs</th>
            <th scope="col" className="w-[20%]">
              Gate after it
            </th>
          </tr>
        </thead>
        <tbody>
          {view.unit.waves.map((wave) => {
            const needs = uniqueBy(needsIn.get(wave.id) ?? [], (need) => need.provider);
            return (
              <WaveRow key={wave.id} wave={wave} members={nodesIn.get(wave.id) ?? []} needs={needs} nodes={nodes} />
            );
          })}
        </tbody>
      </table>
    </TablePanel>
  );
}
