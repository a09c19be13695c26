import type { ReviewUnitView } from "@/lib/features/diff/views";
import type { UnitView } from "@/lib/view/views";
import type { NeedReport, NodeReport, WaveSummary } from "@/lib/model/report";
import { markOf, type Mark } from "@/lib/view/marks";
import { waveTitle } from "@/lib/view/words";

type Wave = WaveSummary<string>;

export interface Comparison {
  view: UnitView;
  marks: Map<string, Mark>;
}

export const CHANGE_MARKS = {
  added: markOf("busy", "added", "plus"),
  moved: markOf("busy", "moved", "arrow"),
  removed: markOf("unknown", "removed", "dash"),
};

/** The waves of `head`, with those that only `base` has in their old places. */
function mergeWaves(base: readonly Wave[], head: readonly Wave[]): Wave[] {
  const waves = [...head];
  let position = 0;
  for (const wave of base) {
    const kept = waves.findIndex(({ id }) => id === wave.id);
    const isEarlier = (other: Wave | undefined) => other?.phase === wave.phase && other.wave < wave.wave;
    if (kept >= 0) position = kept;
    else {
      while (isEarlier(waves[position])) position++;
      waves.splice(position, 0, { ...wave, size: 0, gate: undefined });
    }
    position++;
  }
  return waves;
}

function ghostOf(node: NodeReport<string>): NodeReport<string> {
  return { ...node, id: `before ${node.id}`, inferred: "before", mark: undefined, child: undefined, findings: [] };
}

/** One picture of two revisions: the new one, with a ghost wherever something was before. */
export function compareUnits({ base, head }: ReviewUnitView): Comparison | undefined {
  const shown = head ?? (base && { ...base, nodes: [], outside: [], needs: [], findings: [], stories: [] });
  if (!shown) return undefined;
  const waves = mergeWaves(base?.unit.waves ?? [], shown.unit.waves);
  const titles = new Map(waves.map((wave) => [wave.id, waveTitle(wave)]));
  const now = new Map(shown.nodes.map((node) => [node.id, node]));
  const marks = new Map(shown.nodes.map((node) => [node.id, CHANGE_MARKS.added]));
  const ghosts: NodeReport<string>[] = [];
  const moves: NeedReport<string>[] = [];

  for (const before of base?.nodes ?? []) {
    const after = now.get(before.id);
    marks.delete(before.id);
    if (after?.wave === before.wave) continue;
    const ghost = ghostOf(before);
    ghosts.push(ghost);
    marks.set(ghost.id, after ? markOf("unknown", `now in ${titles.get(after.wave)}`, "arrow") : CHANGE_MARKS.removed);
    if (!after) continue;
    const word = `moved from ${titles.get(before.wave)}`;
    marks.set(after.id, { ...CHANGE_MARKS.moved, word });
    moves.push({
      provider: ghost.id,
      consumer: after.id,
      type: "moved",
      moment: "apply",
      verdict: "unknown",
      confidence: "certain",
      why: word,
    });
  }
  const view = {
    ...shown,
    unit: { ...shown.unit, waves },
    nodes: [...shown.nodes, ...ghosts],
    needs: [...moves, ...shown.needs],
  };
  return { view, marks };
}
