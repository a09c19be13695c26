import { chainOf, isDeparture, reservationOf, type Change, type Removal } from "@/lib/analysis/change/change";
import { finalizerNeedsFinder, isMetAnew, type FinalizerNeed } from "@/lib/analysis/change/finalizer-needs";
import { finalizersFinder, lifelineOf, type FinalizersOf } from "@/lib/analysis/change/finalizers";
import { RemovalOrder } from "@/lib/analysis/change/removal-order";
import { capitalised } from "@/lib/analysis/wording/phrases";
import { chainSentences, originOf, refsPhrase, removedPhrase, unitOf } from "@/lib/analysis/wording/removal-phrases";
import { writtenRef } from "@/lib/analysis/wording/written-ref";
import { groupBy, once } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { KIND } from "@/lib/model/kinds";
import { say, type Message } from "@/lib/model/message";
import { kindKey, refKey, type Ref } from "@/lib/model/ref";
import type { FindingDraft } from "./finding-draft";

interface Hang {
  finalized: Removal;
  need: FinalizerNeed;
  /** The provider that can go too soon. */
  provider: Removal;
  /** It is sure to be gone before the finalized object is deleted. */
  isCertain: boolean;
}

const ROLE_WORDS = {
  operator: "which clears it",
  host: "which runs what clears it",
  permissions: "which its operator needs to clear it",
  project: "without which it is not cleared",
  webhook: "whose webhook must admit the clearing",
};

/** Whether applying a provider again must wait for a finalized object, or for the CRD or Namespace that it holds up. */
function isShutOut({ wanted }: Removal, finalized: Removal): boolean {
  const holders = finalized.triggers.flatMap(({ sweep }) => (sweep.by === "holder" && sweep.from) || []);
  return [finalized, ...holders].some(
    ({ ref, wanted: again }) =>
      wanted &&
      ((kindKey(ref) === KIND.namespace && ref.name === wanted.ref.namespace) ||
        (again?.unit === wanted.unit && again.wave.step < wanted.wave.step)),
  );
}

function hangOf(finalized: Removal, need: FinalizerNeed, change: Change, order: () => RemovalOrder): Hang | undefined {
  const providers = need.providers.map((ref) => change.removals.get(refKey(ref)));
  // One that the new revision applies again is away only for a while, unless the hang keeps it from that.
  const lost = providers.filter(
    (one): one is Removal => one !== undefined && (!one.wanted || isShutOut(one, finalized)),
  );
  const [provider] = lost;
  if (!provider || lost.length < providers.length) return undefined;
  if (!provider.wanted && isMetAnew(need, provider.ref, finalized, change)) return undefined;
  if (lost.some((one) => order().isGoneBefore(finalized, one))) return undefined;
  const registration = need.registration && change.removals.get(refKey(need.registration));
  if (registration && !order().isGoneBefore(finalized, registration)) return undefined;
  return {
    finalized,
    need,
    provider,
    isCertain: lost.every((one) => !one.wanted && order().isGoneBefore(one, finalized)),
  };
}

/** No order helps a unit whose own deletion takes what it needs. That must be left out of it. */
function keepingAdvice(finalized: Removal, provider: Removal): Message | undefined {
  const link = chainOf(provider).find(({ triggers: [{ sweep }] }) => sweep.from === finalized);
  const by = link?.triggers[0].sweep.by;
  return link && by && isDeparture(by)
    ? say`Leave ${removedPhrase(link)} out of this deletion, and remove it last. ${CONTROLLERS[by.unit.controller].lifecycle.keepAdvice(by, removedPhrase(link))}`
    : undefined;
}

function draftOf([first, ...others]: [Hang, ...Hang[]], change: Change): FindingDraft {
  const { finalized, need, provider, isCertain } = others.find((one) => one.isCertain && !first.isCertain) ?? first;
  const rest = [first, ...others].map((hang) => hang.finalized.ref).filter((ref) => ref !== finalized.ref);
  const uncertain = need.finalizer.isGuess || [finalized, provider].some((one) => reservationOf(one).doubt);
  const unit = unitOf(finalized);
  const needed = removedPhrase(provider);
  const waiting = chainOf(finalized).findLast((_, index, chain) => chain[index + 1]?.triggers[0].sweep.isAwaited);
  const controller = (unit ?? unitOf(provider))?.controller;
  return {
    when: change.when,
    severity: isCertain && !uncertain ? "error" : "warning",
    reason: `${need.role}-goes-first`,
    uncertain,
    unit,
    cause: provider.resource ? writtenRef(provider.resource) : provider.ref,
    subjects: [finalized.ref, ...rest],
    source:
      change.when === "teardown" ? finalized.resource?.source : originOf(provider.triggers[0].sweep, provider).source,
    message: say`The deletion of ${refsPhrase([finalized.ref, ...rest])} ${isCertain ? "hangs" : "can hang"} on the finalizer ${need.finalizer.name}: ${needed}, ${ROLE_WORDS[need.role]}, ${isCertain ? "is" : "can be"} gone first.`,
    detail: say`${isCertain ? "The order of deletion puts it first." : "Nothing makes it stay until the finalizer is cleared."}${provider.wanted ? " The new revision can apply it again only once this deletion has ended." : ""}${waiting ? say` Then ${waiting.ref} stays in deletion too.` : ""}`,
    path: chainSentences(provider, change),
    // What a change removes is never applied again, so only a teardown can be reordered.
    settings:
      change.when === "teardown" && controller && finalized.resource && provider.resource
        ? CONTROLLERS[controller].lifecycle.mend({
            reason: "goes-first",
            finalized: finalized.resource,
            needed: provider.resource,
          })
        : undefined,
    advice:
      keepingAdvice(finalized, provider) ??
      (controller && CONTROLLERS[controller].lifecycle.removalOrderAdvice(finalized.ref, needed)),
  };
}

/** Objects that stay while what clears their finalizer goes. Whoever deletes one later meets the hang. */
function strandedDrafts(change: Change, finalizersOf: FinalizersOf): FindingDraft[] {
  const { before, after, removals, orphans, when } = change;
  const gone = [...removals.values()].filter(({ wanted, resource }) => !wanted && resource);
  if (!gone.some(({ resource }) => resource && before.inference().operators.has(resource))) return [];
  const staying = [
    ...orphans.map(({ resource }) => resource),
    ...after.units.flatMap(({ waves }) => waves.flatMap(({ resources }) => resources)),
  ].filter(({ ref, inferred }) => ref.group.includes(".") && !inferred && !removals.has(refKey(ref)));
  const stranded = staying.flatMap((resource) =>
    finalizersOf(resource).flatMap((finalizer) => {
      const clearers = finalizer.clearers(before).map((clearer) => removals.get(refKey(lifelineOf(clearer))));
      const [operator] = clearers;
      const isLost = operator && clearers.every(Boolean) && finalizer.clearers(after).length === 0;
      return isLost ? { resource, finalizer, operator } : [];
    }),
  );
  return [...groupBy(stranded, ({ operator }) => operator)].map(([operator, [{ resource, finalizer }, ...others]]) => ({
    when,
    severity: when === "teardown" ? "note" : "warning",
    reason: "left-without-operator",
    uncertain: finalizer.isGuess,
    unit: resource.unit,
    cause: operator.resource ? writtenRef(operator.resource) : operator.ref,
    subjects: [resource, ...others.map((other) => other.resource)],
    message: capitalised(
      say`${removedPhrase(operator)} is deleted, and leaves ${refsPhrase([resource.ref, ...others.map((other) => other.resource.ref)])} with the finalizer ${finalizer.name}.`,
    ),
    detail: say`Nothing will clear it, so a later deletion hangs, and that of its Namespace or CRD too.`,
    path: chainSentences(operator, change),
    advice: say`Delete ${resource.ref} first, while its operator still runs.`,
  }));
}

/** Units that stay while their project goes. */
function withoutProjectDrafts(change: Change): FindingDraft[] {
  const { after, removals, when } = change;
  const stranded = after.units.flatMap((unit) => {
    const stillNeeded = CONTROLLERS[unit.controller].lifecycle.finalizerOf(unit, change.live)?.needs ?? [];
    const project = stillNeeded.map((ref) => removals.get(refKey(ref))).find((one) => one && !one.wanted);
    return project ? { unit, project } : [];
  });
  return [...groupBy(stranded, ({ project }) => project)].map(([project, [{ unit }, ...others]]) => {
    const subjects: [Ref, ...Ref[]] = [unit.ref, ...others.map((other) => other.unit.ref)];
    return {
      ...originOf(project.triggers[0].sweep, project),
      when,
      severity: "warning",
      reason: "left-without-project",
      unit,
      subjects,
      message: say`${project.ref} is deleted, and the new revision still names it in ${refsPhrase(subjects)}.`,
      detail: say`Without its project a unit no longer syncs, and its finalizer is never cleared. A project with a finalizer of its own stays in deletion instead.`,
      path: chainSentences(project, change),
      advice: say`Keep ${project.ref}, or first move ${unit.ref} to another project.`,
    };
  });
}

/** The deletions of a change or a teardown that can outlive what they need. One finding for each unit and cause. */
export function foreseenHangs(change: Change): FindingDraft[] {
  const removals = [...change.removals.values()];
  if (removals.length === 0) return [];
  const finalizersOf = finalizersFinder(change);
  const needsOf = finalizerNeedsFinder(change, finalizersOf);
  const order = once(() => new RemovalOrder(removals));
  const hangs = removals.flatMap((removal) => {
    const found = removal.resource?.inferred
      ? []
      : needsOf(removal).flatMap((need) => hangOf(removal, need, change, order) ?? []);
    return found.find(({ isCertain }) => isCertain) ?? found[0] ?? [];
  });
  const groups = groupBy(hangs, ({ finalized, provider }) => `${unitOf(finalized)?.id} ${refKey(provider.ref)}`);
  return [
    ...[...groups.values()].map((group) => draftOf(group, change)),
    ...strandedDrafts(change, finalizersOf),
    ...withoutProjectDrafts(change),
  ];
}
