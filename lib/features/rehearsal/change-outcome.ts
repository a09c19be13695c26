import { groupBy } from "@/lib/base/collections";
import { chainOf, isDeparture, type Change, type Removal } from "@/lib/analysis/change/change";
import { removedPhrase } from "@/lib/analysis/wording/removal-phrases";
import { say } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { textOf } from "@/lib/view/to-text";
import { NEVER } from "./clock";
import type { Deletion } from "./deletions";
import type { UnitOutcome } from "./outcome";
import type { RehearsedDeletion } from "./views";

/** The unit that deletes an object, or the Namespace, CRD or owner that takes it along. */
function deleterOf(removal: Removal): Unit | undefined {
  const { by } =
    chainOf(removal).findLast(({ triggers: [{ sweep }] }) => sweep.by !== "holder")?.triggers[0].sweep ?? {};
  if (by === undefined || typeof by === "string") return undefined;
  return isDeparture(by) ? by.unit : by.resource.unit;
}

export const deletionsByUnit = (deletions: Iterable<Deletion>) =>
  groupBy(deletions, ({ removal }) => deleterOf(removal)?.id);

const latest = (deletions: readonly Deletion[]) =>
  deletions
    .flatMap(({ at, goneAt }) => [at, goneAt])
    .reduce((last, at) => (at === NEVER ? last : Math.max(last, at)), 0);

function withDeletions(outcome: UnitOutcome, deletions: readonly Deletion[]): UnitOutcome {
  const at = Math.max(outcome.at, latest(deletions));
  const hang = deletions.find(({ hangsBy }) => hangsBy)?.hangsBy;
  if (outcome.state !== "converged") return outcome;
  if (hang) return { ...outcome, at, state: "stuck", reason: hang.message };
  const open = deletions.filter(({ goneAt }) => goneAt === NEVER);
  const left = open.findLast((one) => one.at !== NEVER) ?? open[0];
  if (!left) return { ...outcome, at };
  const reason = say`The deletion of ${removedPhrase(left.removal)} never ${left.at === NEVER ? "starts" : "ends"}.`;
  return { ...outcome, at, state: "held", reason };
}

/** What becomes of the units that a change syncs or deletes. `synced` tells of their applies alone. */
export function changeOutcomes(
  change: Change,
  synced: readonly UnitOutcome[],
  deletions: ReadonlyMap<string, Deletion>,
): UnitOutcome[] {
  const byUnit = deletionsByUnit(deletions.values());
  const changed = new Set(change.changed.map(({ unit }) => unit));
  // A unit that is itself the same can be left waiting for one that is gone.
  const syncing = synced.filter(
    ({ unit, state }) => changed.has(unit) || (state === "stuck" && unit.failures.length === 0),
  );
  const ids = new Set(syncing.map(({ unit }) => unit.id));
  const deleted = change.before.units.flatMap((unit) => {
    const own = deletions.get(refKey(unit.ref));
    if (!own || ids.has(unit.id)) return [];
    // Its own hang is told by the unit that deletes it.
    const itself = deleterOf(own.removal) ? { ...own, hangsBy: undefined } : own;
    return withDeletions({ unit, state: "converged", at: 0 }, [itself, ...(byUnit.get(unit.id) ?? [])]);
  });
  return [...syncing.map((outcome) => withDeletions(outcome, byUnit.get(outcome.unit.id) ?? [])), ...deleted];
}

/** The deletions that start, in their order. */
export function deletionViews(deletions: ReadonlyMap<string, Deletion>): RehearsedDeletion[] {
  return [...deletions.values()]
    .filter(({ at, removal }) => at !== NEVER && !removal.resource?.inferred)
    .sort((a, b) => a.at - b.at)
    .map(({ removal, at, goneAt, hangsBy }) => ({
      ref: removal.ref,
      unit: deleterOf(removal)?.id,
      at,
      goneAt: goneAt === NEVER ? undefined : goneAt,
      hangs: hangsBy && textOf(hangsBy.message),
    }));
}
