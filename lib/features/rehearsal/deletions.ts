import { addTo, groupBy, memoize } from "@/lib/base/collections";
import { isDeparture, type Change, type Removal, type Sweep } from "@/lib/analysis/change/change";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Finding } from "@/lib/model/finding";
import type { RemovalPlace } from "@/lib/model/lifecycle";
import { refKey } from "@/lib/model/ref";
import { traitsOf } from "@/lib/model/rule-traits";
import { Clock, NEVER, Signal, type Wait } from "./clock";
import { USUAL } from "./timing";
import type { World } from "./world";

type Process = Generator<Wait<never>, void, void>;

/** One object's deletion in simulated time. `NEVER`: it does not come to that. */
export interface Deletion {
  removal: Removal;
  at: number;
  goneAt: number;
  /** The finding that says why its finalizer is never cleared. */
  hangsBy?: Finding;
}

/** When a sweep that no deletion sets off begins. */
function startOf({ by }: Sweep, world: World): number {
  if (typeof by === "string") return 0;
  if (!isDeparture(by)) return world.resource(by.resource).applied.at;
  const attempts = by.next ? world.unit(by.next).attempts : [];
  const isLast = by.cause === "prune" && CONTROLLERS[by.unit.controller].lifecycle.appliesBeforePruning;
  const attempt = attempts.find(
    ({ failure }) => !failure || (isLast ? failure.refusals.length === 0 : !failure.atDryRun),
  );
  return (isLast ? attempt?.appliedAt.at(-1) : undefined) ?? attempt?.startedAt ?? NEVER;
}

/** Plays a change's deletions, by ref key, after its syncs have been played. A race that a finding warns of is lost. */
export function playDeletions({ removals }: Change, world: World): Map<string, Deletion> {
  const clock = new Clock<never>();
  const hangs = new Map(
    world.script.report.findings
      .filter((finding) => traitsOf(finding).lacks === "clearing" && finding.severity !== "note")
      .flatMap((finding) => finding.subjects.map((ref) => [refKey(ref), finding] as const)),
  );
  const signalsOf = memoize<Removal | Sweep, Record<"begun" | "over", Signal<never>>>(() => ({
    begun: new Signal(),
    over: new Signal(),
  }));
  const members = new Map<Sweep, { removal: Removal; place: RemovalPlace }[]>();
  for (const removal of removals.values())
    for (const { sweep, place } of removal.triggers) addTo(members, sweep, { removal, place });
  const setOff = groupBy(members.keys(), ({ from }) => from);

  function* sweeping(sweep: Sweep): Process {
    yield sweep.from ? signalsOf(sweep.from).begun : startOf(sweep, world);
    for (const [, step] of [...groupBy(members.get(sweep) ?? [], ({ place }) => place.step)].sort(
      ([a], [b]) => a - b,
    )) {
      yield USUAL.reaction;
      for (const { removal } of step) clock.fire(signalsOf(removal).begun);
      for (const { removal } of step) yield signalsOf(removal).over;
    }
    clock.fire(signalsOf(sweep).over);
  }

  function* leaving(removal: Removal): Process {
    yield signalsOf(removal).begun;
    if (hangs.has(refKey(removal.ref))) return;
    yield USUAL.deletion;
    for (const sweep of setOff.get(removal) ?? []) if (sweep.isAwaited) yield signalsOf(sweep).over;
    clock.fire(signalsOf(removal).over);
  }

  for (const sweep of members.keys()) clock.start(sweeping(sweep));
  for (const removal of removals.values()) clock.start(leaving(removal));
  clock.run();
  return new Map(
    [...removals].map(([key, removal]) => {
      const { begun, over } = signalsOf(removal);
      return [key, { removal, at: begun.at, goneAt: over.at, hangsBy: begun.fired ? hangs.get(key) : undefined }];
    }),
  );
}
