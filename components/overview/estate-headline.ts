import type { EstateView } from "@/lib/view/views";
import { figure, unitCount } from "@/lib/view/words";
import { markOf, SEVERITY_MARKS, type Mark } from "@/lib/view/marks";
import type { Story } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import type { UnitState } from "@/lib/model/report";
import { blindnessOf, coverageOf, isUnread } from "@/lib/analysis/report/coverage";

export interface EstateHeadline {
  /** The mark's word is the sentence. */
  mark: Mark;
  detail: string;
}

const TROUBLED: UnitState[] = ["failing", "stuck", "warning"];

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
  // A workload that is merely unhealthy is no fault of order, so no cause speaks for its unit.
  const others = units.filter(({ id, state }) => TROUBLED.includes(state) && !touched.has(id)).length;
  const besides = others > 0 ? ` ${figure(others)} more ${others === 1 ? "is" : "are"} not healthy.` : "";
  const reach =
    affected > 0
      ? `${causes.length === 1 ? "It affects" : "They affect"} ${figure(affected)} of ${unitCount(units.length)}.`
      : "";
  const ready = `${figure(count("ready"))} of ${unitCount(units.length)} ready.`;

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
  const troubled = count(...TROUBLED);
  const unknown = count("unknown", "planned");
  const detail = ready;
  if (troubled > 0) return { mark: markOf("warn", `${unitCount(troubled)} in trouble`), detail };
  if (unknown > 0) return { mark: markOf("unknown", `No problem seen, with ${unitCount(unknown)} unknown`), detail };
  if (unread > 0) return { mark: markOf("unknown", `No problem seen, with ${unitCount(unread)} not read`), detail };
  if (count("syncing") > 0)
    return { mark: markOf("busy", `Nothing is wrong, with ${unitCount(count("syncing"))} syncing`), detail };
  return { mark: markOf("ok", "Everything is ready"), detail };
}
