import { isSameData } from "@/lib/base/same-data";
import { unitChange } from "@/lib/view/unit-change";
import type { View } from "@/lib/view/view";
import type { UnitEvent, UnitView, VersionedUnitView } from "@/lib/view/views";

interface Held {
  detail: UnitView;
  /** The answer keeps its identity until the unit changes, so that it is encoded once. */
  answer: VersionedUnitView & { version: number };
}

/** The details that a feed's viewers hold. No other detail is worth building only to see whether it changed. */
export class HeldUnits {
  readonly #units = new Map<string, Held>();

  /** A unit's detail, which is watched for changes from now on. */
  fetch(id: string, view: View, version: number): VersionedUnitView | undefined {
    const held = this.#units.get(id);
    if (held) return held.answer;
    const detail = view.detail(id);
    return detail && this.#hold(id, detail, version);
  }

  /** Finds the held units that `view` changes. A followed one gets an event; any other is let go. */
  update(view: View, version: number, followed: ReadonlySet<string | undefined>) {
    const touched = new Set<string>();
    const events = new Map<string, UnitEvent>();
    for (const [id, held] of this.#units) {
      const detail = view.detail(id);
      if (detail && isSameData(detail, held.detail)) {
        held.detail = detail;
        continue;
      }
      touched.add(id);
      if (detail && followed.has(id)) {
        events.set(id, { version, after: held.answer.version, ...unitChange(held.detail, detail) });
        this.#hold(id, detail, version);
      } else this.#units.delete(id);
    }
    return { touched, events };
  }

  #hold(id: string, detail: UnitView, version: number): VersionedUnitView {
    const answer = { ...detail, version };
    this.#units.set(id, { detail, answer });
    return answer;
  }
}
