import type { EstateView } from "@/lib/view/views";
import { figure, unitCount } from "@/lib/view/words";
import { markOf, SEVERITY_MARKS, type Mark } from "@/lib/view/marks";
import type { Story } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { isTroubled, type UnitState } from "@/lib/model/report";
import { blindnessOf, coverageOf, isUnread } from "@/lib/analysis/report/coverage";

export interface EstateHeadline {
  /** The mark's word is the sentence. */
  mark: Mark;
  detail: string;
}

/** The stories that count for the headline: with live state, only those about now. */
export function pressingStories({ stories, live }: Pick<EstateView, "stories" | "live">): Story<string>[] {
  return stories.filter((story) => story.severity !== "note" && (!live || story.when === "now"));
}

/** Sums the estate up in one sentence. What is unknown, unread or old is never called all right. */
export function estateHeadline(estate: EstateView, stale: boolean): EstateHeadline {
  const { live, units, unresolved, loading } = estate;
  const count = (...states: UnitState[]) => units.filter((unit) => states.includes(unit.state)).length;
  const causes = pressingStories(estate);
  const severity = causes.some((story) => story.severity === "error") ? "error" : "warning";
  const touched = new Set(causes.flatMap((story) => [story.unit ?? [], story.heldUp.units].flat()));
  const told = new Set(causes.map(({ id }) => id));
  for (const { id, headline } of units) if (headline.story && told.has(headline.story)) touched.add(id);
  const affected = touched.size;
  const others = units.filter(({ id, state }) => isTroubled(state) && !touched.has(id)).length;
  const besides = others > 0 ? ` ${figure(others)} more ${others === 1 ? "is" : "are"} not healthy.` : "";
  const reach =
    affected > 0
      ? `${causes.length === 1 ? "It affects" : "They affect"} ${figure(affected)} of ${unitCount(units.length)}.`
      : "";
  const stateOf = ({ state, lastSeen = state }: (typeof units)[0]) => (stale ? lastSeen : state);
  const ready = `${figure(units.filter((unit) => stateOf(unit) === "ready").length)} of ${unitCount(units.length)} ready.`;

  if (stale) return { mark: markOf("unknown", "The present state is unknown"), detail: `Last seen: ${ready}` };
  if (causes.length > 0) {
    const problems = countOf(causes.length, "problem");
    const word = live
      ? `${problems} ${causes.length === 1 ? "needs" : "need"} attention`
      : `A rebuild would meet ${problems}`;
    return { mark: { ...SEVERITY_MARKS[severity], word }, detail: reach + besides };
  }
  if (loading.length > 0)
    return { mark: markOf("busy", "Still reading"), detail: `${unitCount(units.length)} so far.` };
  const unread = units.filter(isUnread).length;
  if (!live) {
    const detail = "Judged from Git, on a fresh cluster.";
    const blind = blindnessOf(coverageOf(units), unresolved);
    if (blind) return { mark: markOf("unknown", "Too little was read to judge"), detail: blind };
    return {
      mark:
        unread > 0 || unresolved.length > 0
          ? markOf("unknown", "No fault of order in what could be read")
          : markOf("ok", "No fault of order found"),
      detail,
    };
  }
  const troubled = units.filter(({ state }) => isTroubled(state)).length;
  const unknown = count("unknown", "planned");
  const detail = ready;
  if (troubled > 0) return { mark: markOf("warn", `${unitCount(troubled)} in trouble`), detail };
  const doubt = [
    estate.clusters.some(({ hidesUnits }) => hidesUnits) && "units that may not be read",
    estate.ignoredAlarms && `${countOf(estate.ignoredAlarms, "finding")} ignored`,
    unknown > 0 && `${unitCount(unknown)} unknown`,
    count("not-created") > 0 && `${unitCount(count("not-created"))} not created`,
    unread > 0 && `${unitCount(unread)} not read`,
  ].find(Boolean);
  if (doubt) return { mark: markOf("unknown", `No problem seen, with ${doubt}`), detail };
  const unready = units.length - count("ready");
  if (unready > 0) {
    const words = unready === count("syncing") ? "syncing" : "not ready or not in sync";
    return { mark: markOf("busy", `Nothing is wrong, with ${unitCount(unready)} ${words}`), detail };
  }
  return { mark: markOf("ok", "Everything is ready"), detail };
}
