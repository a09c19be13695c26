import { isDeepStrictEqual } from "node:util";
import type { ChangeEvent, EstateView, UnitView } from "@/lib/api/views";
import type { Report } from "@/lib/model/report";
import { UNLIMITED, type Scope } from "@/lib/view/scope";
import { view, type View } from "@/lib/view/view";
import type { EngineStatus } from "@/server/engine/engine";
import type { Services } from "./route";

export interface Shown {
  view: View;
  estate: EstateView;
  detail(unit: string): UnitView | undefined;
}

const same = (a: unknown, b: unknown) => a === b || isDeepStrictEqual(a, b);

function headOf(estate: EstateView): ChangeEvent["head"] {
  const head: ChangeEvent["head"] & Partial<EstateView> = { ...estate };
  delete head.units;
  delete head.stories;
  return head;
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

  /** For a viewer who has missed changes: it applies to no version, so any other version is fetched again. */
  greeting(): ChangeEvent {
    const { estate } = this.current();
    return { version: estate.version, head: headOf(estate), units: [], removedUnits: [] };
  }

  /** Catches up with the engine, and tells the listeners what changed. */
  current(): Shown {
    const { engine, history } = this.services;
    const { report } = engine.moment(this.root);
    const own = engine.status();
    const status = { ...own, notices: [...own.notices, ...(history?.notices() ?? [])] };
    const last = this.#last;
    if (last?.report === report && same(last.status, status)) return last.shown;

    // A feed that was dropped and made anew must not repeat a version.
    const next = this.#show(report, status, last?.shown.estate.version ?? Date.now());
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

  #show(report: Report, status: EngineStatus, version: number): Shown {
    const seen = view(report, this.scope);
    const estate: EstateView = {
      ...seen.head(),
      ...(this.scope === UNLIMITED ? status : limitStatus(status)),
      version,
      server: this.server,
      units: seen.units(),
      stories: seen.stories(),
    };
    return { view: seen, estate, detail: seen.detail };
  }

  #changeBetween({ estate: before, view: viewBefore }: Shown, { estate: after, view: seen }: Shown) {
    const changedDetails = new Set<string>();
    for (const [unit, held] of this.#fetched) {
      const detail = seen.detail(unit);
      if (detail && same(detail, held)) this.#fetched.set(unit, detail);
      else {
        changedDetails.add(unit);
        this.#fetched.delete(unit);
      }
    }

    const old = new Map(before.units.map((unit) => [unit.id, unit]));
    const units = after.units.filter((unit) => changedDetails.has(unit.id) || !same(unit, old.get(unit.id)));
    const order = after.units.map((unit) => unit.id);
    const keepsOrder = order.length === old.size && before.units.every((unit, index) => unit.id === order[index]);
    const keepsStories = same(before.stories, after.stories);
    const keepsHead = same(headOf(before), { ...headOf(after), now: before.now });
    if (!units.length && keepsOrder && keepsStories && keepsHead && same(viewBefore.findings(), seen.findings()))
      return undefined;

    for (const id of order) old.delete(id);
    const version = before.version + 1;
    return {
      version,
      after: before.version,
      head: { ...headOf(after), version },
      units,
      removedUnits: [...old.keys()],
      order: keepsOrder ? undefined : order,
      stories: keepsStories ? undefined : after.stories,
    } satisfies ChangeEvent;
  }
}
