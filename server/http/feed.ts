import type { ChangeEvent, EstateView, UnitEvent, VersionedUnitView } from "@/lib/view/views";
import type { Report } from "@/lib/model/report";
import { isSameData } from "@/lib/base/same-data";
import { coverageOf } from "@/lib/analysis/report/coverage";
import { UNLIMITED, type Scope } from "@/lib/view/scope";
import { view, type View } from "@/lib/view/view";
import type { Engine, EngineStatus } from "@/server/engine/engine";
import { changeBetween, greetingOf } from "./change-between";
import { HeldUnits } from "./held-units";

export interface Shown {
  view: View;
  estate: EstateView;
  detail(unit: string): VersionedUnitView | undefined;
}

interface FeedSources {
  engine: Pick<Engine, "latest" | "status">;
  history?: { notices(): string[] };
}

/** `unitEvent` is there when the change alters the unit that the listener follows. */
type Listener = (change: ChangeEvent, unitEvent?: UnitEvent) => void;

/** Wavegate's own texts name repositories and clusters. A tenant learns of its own sources from `unresolved`. */
function statusFor(scope: Scope, { hostNotices = [], ...status }: EngineStatus): EngineStatus {
  if (scope === UNLIMITED) return status;
  const hasTrouble = status.notices.some((notice) => !hostNotices.includes(notice));
  return {
    example: status.example,
    loading: status.loading.length ? ["the estate"] : [],
    notices: hasTrouble ? ["Wavegate has trouble of its own, so this view may be out of date."] : [],
    roots: [],
    canReview: false,
  };
}

function announcedChange(before: Shown, after: Shown, touched: ReadonlySet<string>): ChangeEvent | undefined {
  const { change, isEmpty } = changeBetween(before.estate, after.estate, touched);
  return isEmpty && isSameData(before.view.findings(), after.view.findings()) ? undefined : change;
}

/** What the viewers with one scope see of one root, and how that changes from each Report to the next. */
export class Feed {
  /** Each listener, with the id of the unit that it follows. */
  readonly #listeners = new Map<Listener, string | undefined>();
  readonly #held = new HeldUnits();
  #last: { report: Report; status: EngineStatus; shown: Shown } | undefined;

  constructor(
    private readonly services: FeedSources,
    private readonly server: EstateView["server"],
    private readonly scope: Scope,
    private readonly root: string | undefined,
  ) {}

  hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  subscribe(listener: Listener, unit?: string): () => void {
    if (unit !== undefined) this.current().detail(unit);
    this.#listeners.set(listener, unit);
    return () => this.#listeners.delete(listener);
  }

  /** The first event for a viewer who is new, or has missed changes. */
  greeting(): ChangeEvent {
    return greetingOf(this.current().estate);
  }

  /** Catches up with the engine, and tells the listeners what changed. */
  current(): Shown {
    const { engine, history } = this.services;
    const { report } = engine.latest(this.root);
    const own = engine.status();
    const status = { ...own, notices: [...own.notices, ...(history?.notices() ?? [])] };
    const last = this.#last;
    if (last?.report === report && isSameData(last.status, status)) return last.shown;

    // A feed that was dropped and made anew must not repeat a version.
    const next = this.#show(report, status, last?.shown.estate.version ?? Date.now());
    const { touched, events } = this.#held.update(
      next.view,
      next.estate.version + 1,
      new Set(this.#listeners.values()),
    );
    const change = last && announcedChange(last.shown, next, touched);
    const estate = change ? { ...next.estate, version: change.version } : next.estate;
    const shown: Shown = {
      view: next.view,
      estate,
      detail: (unit) => this.#held.fetch(unit, next.view, estate.version),
    };
    this.#last = { report, status, shown };
    if (change) for (const [listener, unit] of this.#listeners) listener(change, unit ? events.get(unit) : undefined);
    return shown;
  }

  replay(report: Report): Shown {
    return this.#show(report, { ...this.services.engine.status(), loading: [], notices: [] }, 0);
  }

  #show(report: Report, status: EngineStatus, version: number): Shown {
    const seen = view(report, this.scope);
    const estate: EstateView = {
      ...seen.head(),
      ...statusFor(this.scope, status),
      version,
      server: this.server,
      coverage: coverageOf(seen.units()),
      units: seen.units(),
      stories: seen.stories(),
    };
    return { view: seen, estate, detail: seen.detail };
  }
}
