import type { Candidate } from "@/lib/controllers/fixes/candidate";
import { HOOK_ANNOTATION, PHASES, WAVE_ANNOTATION } from "../annotations";
import { KIND } from "@/lib/model/kinds";
import { say } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import { type Resource, resourcesOf } from "@/lib/model/unit";
import type { EditedTree } from "@/lib/kube/editing/edited-tree";
import { yamlLike } from "@/lib/kube/editing/text/yaml-file";
import { passesCrd } from "@/lib/controllers/fixes/crd-order";
import { meetingOf, namesOf, type FixContext } from "@/lib/controllers/fixes/fix-context";

export function annotate(tree: EditedTree, resource: Resource, key: string, value: string): void {
  tree.set(resource, ["metadata", "annotations", key], value);
}

export function annotationSnippet(key: string, value: string): string {
  return yamlLike("", { metadata: { annotations: { [key]: value } } });
}

function moveTo(resources: Resource[], wave: number): Candidate {
  return {
    kind: "wave",
    title: say`Move ${namesOf(resources)} to wave ${wave}.`,
    snippet: annotationSnippet(WAVE_ANNOTATION, String(wave)),
    edit: (tree) => resources.forEach((resource) => annotate(tree, resource, WAVE_ANNOTATION, String(wave))),
  };
}

/** A PreSync hook joins the Sync phase after its provider, and still ahead of everything that it preceded. */
function intoSyncPhase(hooks: Resource[], giving: Resource): Candidate {
  const others = resourcesOf(giving.unit).filter(
    (each) => each.wave.phase === "Sync" && each !== giving && !each.implicit,
  );
  const wave = others.reduce((first, each) => Math.min(first, each.wave.wave), giving.wave.wave + 2) - 1;
  const ahead = giving.wave.wave >= wave ? moveTo([giving], wave - 1) : undefined;
  return {
    kind: "wave",
    title: say`Make ${namesOf(hooks)} a Sync hook in wave ${wave}, between ${giving.ref}${ahead ? ` (moved to wave ${wave - 1})` : ""} and the rest.`,
    edit(tree) {
      for (const hook of hooks) annotate(tree, hook, HOOK_ANNOTATION, "Sync");
      moveTo(hooks, wave).edit(tree);
      ahead?.edit(tree);
    },
  };
}

export function waveCandidates(context: FixContext): Candidate[] {
  const meeting = meetingOf(context);
  if (!meeting || kindKey(meeting.unit.ref) !== KIND.application) return [];
  const { giving } = meeting;
  const early = meeting.needing.filter(({ wave }) => wave.step <= giving.wave.step);
  if (early.length === 0) return [];
  if (context.consumer.kind === KIND.claim && context.fault === "cycle") return [moveTo(early, giving.wave.wave)];
  const inEarlierPhase = early.filter(({ wave }) => PHASES.indexOf(wave.phase) < PHASES.indexOf(giving.wave.phase));
  if (inEarlierPhase.length > 0) return giving.wave.phase === "Sync" ? [intoSyncPhase(inEarlierPhase, giving)] : [];
  const safeMove = (moved: Resource[], wave: number) =>
    moved.some((each) => passesCrd(each, wave)) ? [] : [moveTo(moved, wave)];
  const later = safeMove(early, giving.wave.wave + 1);
  const sooner = safeMove([giving], Math.min(...early.map(({ wave }) => wave.wave)) - 1);
  // A unit brings all that it needs along, so one edit can serve every consumer.
  return giving.child ? [...sooner, ...later] : [...later, ...sooner];
}
