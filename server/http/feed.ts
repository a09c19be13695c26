import type { ChangeEvent, EstateView, UnitView } from "@/lib/view/views";
import type { Report } from "@/lib/model/report";
import { isSameData } from "@/lib/base/same-data";
import { coverageOf } from "@/lib/analysis/report/coverage";
import { UNLIMITED, type Scope } from "@/lib/view/scope";
import { view, type View } from "@/lib/view/view";
import type { EngineStatus } from "@/server/engine/engine";
import { changeBetween, greetingOf } from "./change-between";
import type { Services } from "./route";

export interface Shown {
  view: View;
  estate: EstateView;
  detail(unit: string): UnitView | undefined;
}

/** Wavegate's own texts name repositories and clusters, whoever they belong to. */
function limitStatus({ example, loading, notices }: EngineStatus): EngineStatus {
  return {
    example,
    loading: loading.length ? ["the estate"] : [],
    notices: notices.length ? ["Wavegate has trouble of its own, so this view may be out of date."] : [],
    roots: [],
    canReview: false,
  };
}

/** What the viewers with one scope see of one root, and how that changes from each Report to the next. */
export class Feed {
  readonly #listeners = new Set<(change: ChangeEvent) => void>();
  /** The details that viewers hold. No other is worth building only to see whether it changed. */
  readonly #fetched = new Map<string, UnitView>();
  #last: { report: Report; status: EngineStatus; shown: Shown } | undefined;

  constructor(
    private readonly services: Services,
    private readonly server: EstateView["server"],
    private readonly scope: Scope,
    private readonly root: string | undefined,
  ) {}

  hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  subscribe(listener: (change: ChangeEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** For a viewer who is new, or has missed changes. */
  greeting(): ChangeEvent {
    return greetingOf(this.current().estate);
  }

  /** Catches up with the engine, and tells the listeners what changed. */
  current(): Shown {
    const { engine, history } = this.services;
    const { report, outdatedSince } = engine.latest(this.root);
    const own = engine.status();
    const status = { ...own, notices: [...own.notices, ...(history?.notices() ?? [])] };
    const last = this.#last;
    if (last?.report === report && isSameData(last.status, status)) return last.shown;

    // A feed that was dropped and made anew must not repeat a version.
    const next = this.#show(report, status, last?.shown.estate.version ?? Date.now(), outdatedSince);
    const change = last && this.#changeBetween(last.shown, next);
    const shown: Shown = {
      view: next.view,
      estate: change ? { ...next.estate, version: change.version } : next.estate,
      detail: (unit) => {
        const detail = next.view.detail(unit);
        // A viewer who holds an older one must still be told that it changed.
        if (detail && !this.#fetched.has(unit)) this.#fetched.set(unit, detail);
        return detail;
      },
    };
    this.#last = { report, status, shown };
    if (change) for (const listener of this.#listeners) listener(change);
    return shown;
  }

  replay(report: Report): Shown {
    return this.#show(report, { ...this.services.engine.status(), loading: [], notices: [] }, 0);
  }

  #show(report: Report, status: EngineStatus, version: number, outdatedSince?: number): Shown {
    const seen = view(report, this.scope);
    const estate: EstateView = {
      ...seen.head(),
      ...(this.scope === UNLIMITED ? status : limitStatus(status)),
      outdatedSince,
      version,
      server: this.server,
      coverage: coverageOf(seen.units()),
      units: seen.units(),
      stories: seen.stories(),
    };
    return { view: seen, estate, detail: seen.detail };
  }

  #changeBetween(before: Shown, after: Shown): ChangeEvent | undefined {
    const touched = new Set<string>();
    for (const [unit, held] of this.#fetched) {
      const detail = after.view.detail(unit);
      if (detail && isSameData(detail, held)) this.#fetched.set(unit, detail);
      else {
        touched.add(unit);
        this.#fetched.delete(unit);
      }
    }
    const { change, isEmpty } = changeBetween(before.estate, after.estate, touched);
    return isEmpty && isSameData(before.view.findings(), after.view.findings()) ? undefined : change;
  }
}
