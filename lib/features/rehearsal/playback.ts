import { memoize } from "@/lib/base/collections";
import type { Unit } from "@/lib/model/unit";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { Frames, ORIGIN } from "./frames/frames";
import type { Rehearsal } from "./rehearse";
import { syncRecordOf } from "./sync-record";
import type { RehearsedUnitView } from "./views";

/** Shows any unit of a rehearsal at any simulated time. */
export class Playback {
  readonly #frames: Frames;

  readonly #storyOf = memoize((unit: Unit) => {
    const { world, view: outcome } = this.rehearsal;
    const sync = syncRecordOf(unit, world, outcome.duration);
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
    const detail = unit && view(this.#frames.reportAt(at), UNLIMITED).detail(id);
    return unit && detail && { simulation: true, origin: ORIGIN, at, view: detail, ...this.#storyOf(unit) };
  }
}
