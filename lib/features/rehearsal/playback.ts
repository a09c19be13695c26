import { memoize, once } from "@/lib/base/collections";
import { refKey } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { deletionsByUnit } from "./change-outcome";
import { deletionHeadline, deletionRecordOf, deletionWaves } from "./deleted-unit";
import type { Deletion } from "./deletions";
import { Frames, ORIGIN } from "./frames/frames";
import type { Rehearsal } from "./rehearse";
import { scriptBefore } from "./script";
import { simulate } from "./sync";
import { syncRecordOf } from "./sync-record";
import type { RehearsedUnitView } from "./views";

/** Shows any unit of a rehearsal at any simulated time. */
export class Playback {
  readonly #frames: Frames;

  readonly #deletionsIn = once(() => deletionsByUnit(this.rehearsal.deletions.values()));

  /** The old revision's cluster, as its objects go. */
  readonly #departing = once(() => {
    const { world, deletions } = this.rehearsal;
    const { change } = world.script;
    return change && new Frames(simulate(scriptBefore(world.script, change)), deletions);
  });

  readonly #storyOf = memoize((unit: Unit) => {
    const { world, view: outcome } = this.rehearsal;
    const applies = syncRecordOf(unit, world, outcome.duration);
    const sync = { ...applies, waves: [...applies.waves, ...deletionWaves(this.#deletionsIn().get(unit.id) ?? [])] };
    const runs = unit.waves.flatMap(({ resources }) => resources.map((resource) => world.resource(resource)));
    const times = [
      ...[0, outcome.duration],
      ...sync.waves.flatMap(({ states }) => states.map(({ at }) => at - ORIGIN)),
      ...world.unit(unit).attempts.flatMap(({ startedAt, endedAt = 0 }) => [startedAt, endedAt]),
      ...runs.flatMap(({ applied, ready, passed }) => [applied.at, ready.at, passed.at]),
    ];
    return { sync, moments: [...new Set(times)].filter((at) => at <= outcome.duration).sort((a, b) => a - b) };
  });

  constructor(readonly rehearsal: Rehearsal) {
    this.#frames = new Frames(rehearsal.world);
  }

  /** A unit at a simulated time. Without a time, at the end. */
  unitAt(id: string, time = Infinity): RehearsedUnitView | undefined {
    const { world, view: outcome } = this.rehearsal;
    const unit = world.script.structure.byId.get(id);
    const at = Math.min(time, outcome.duration);
    const { change } = world.script;
    const old = change?.before.byId.get(id);
    const own = old && !change?.after.byId.has(id) ? this.rehearsal.deletions.get(refKey(old.ref)) : undefined;
    if (old && own) return this.#deletedUnitAt(old, own, at);
    const detail = unit && view(this.#frames.reportAt(at), UNLIMITED).detail(id);
    return unit && detail && { simulation: true, origin: ORIGIN, at, view: detail, ...this.#storyOf(unit) };
  }

  #deletedUnitAt(unit: Unit, own: Deletion, at: number): RehearsedUnitView | undefined {
    const { duration } = this.rehearsal.view;
    const report = this.#departing()?.reportAt(at);
    const detail = report && view(report, UNLIMITED).detail(unit.id);
    if (!detail) return undefined;
    const deletions = this.#deletionsIn().get(unit.id) ?? [];
    const times = [0, duration, ...[own, ...deletions].flatMap((one) => [one.at, one.goneAt])];
    const headline = deletionHeadline(unit, own, deletions, at);
    return {
      simulation: true,
      origin: ORIGIN,
      at,
      view: { ...detail, unit: { ...detail.unit, headline }, stories: [] },
      sync: deletionRecordOf(unit, own, deletions, duration),
      moments: [...new Set(times)].filter((time) => time <= duration).sort((a, b) => a - b),
    };
  }
}
