import type { ControllerName } from "@/lib/model/unit";
import type { Renderer } from "@/server/sources/render/renderer";
import { digestOf } from "./files";
import { forecastOf, type Forecast } from "./forecast";
import { generateMerge } from "./generate";
import { contradictionsOf, findingsOf } from "./judge";
import type { Merge } from "./merge";
import type { MergeTrace } from "./trace";

interface Judged {
  merge: Merge;
  forecast: Forecast;
  trace: MergeTrace;
}

/** The keys of `rows` are those of the table in the manual. */
function tally(runs: readonly Judged[]) {
  const sum = (count: (run: Judged) => number | boolean) => runs.reduce((total, run) => total + Number(count(run)), 0);
  const among = (keys: readonly string[], others: readonly string[]) =>
    keys.filter((key) => others.includes(key)).length;
  const part = (of: (run: Judged) => [number | boolean, number | boolean]) =>
    `${sum((run) => of(run)[0])} of ${sum((run) => of(run)[1])}`;
  const came = (listed: (forecast: Forecast) => string[]) =>
    part(({ forecast, trace: { deleted, kept } }) => [
      among(deleted, listed(forecast)),
      among([...deleted, ...kept], listed(forecast)),
    ]);
  const cameTrue = (rule: string, happened: (trace: MergeTrace) => string[]) =>
    part(({ forecast, trace }) => {
      const isSaid = findingsOf(forecast, rule).length > 0;
      return [isSaid && happened(trace).length > 0, isSaid];
    });
  const contradictions = runs.map(({ merge, forecast, trace }) =>
    contradictionsOf(forecast, trace, !merge.after).map((text) => `${merge.id}: ${text}`),
  );
  const rows = {
    Changes: sum(({ merge }) => merge.after !== undefined),
    Teardowns: sum(({ merge }) => merge.after === undefined),
    "Runs with a contradiction": contradictions.filter((texts) => texts.length > 0).length,
    "Objects called kept that were deleted": part(({ forecast, trace }) => {
      const listed = [...forecast.deleted, ...forecast.perhapsDeleted];
      const wrong = trace.deleted.length - among(trace.deleted, listed);
      return [wrong, wrong + trace.kept.length - among(trace.kept, listed)];
    }),
    "Runs called safe that hung": part(({ forecast, trace }) => {
      const isSafe = forecast.findings.length === 0;
      return [isSafe && trace.hanging.length + trace.unfinished.length > 0, isSafe];
    }),
    "Sure deletions that came": came(({ deleted }) => deleted),
    "Possible deletions that came": came(({ perhapsDeleted }) => perhapsDeleted),
    "Runs with `stuck-deletion` that hung": cameTrue("stuck-deletion", ({ hanging }) => hanging),
    "Runs with `apply-refused` that failed": cameTrue("apply-refused", ({ unfinished }) => unfinished),
  };
  return { rows, contradictions: contradictions.flat() };
}

/** Holds today's analysis to all recorded runs, and what was sealed to those that were held back. */
export async function mergeFiguresOf(
  controller: ControllerName,
  traces: readonly MergeTrace[],
  folder: string,
  renderer: Renderer,
) {
  const runs: Judged[] = [];
  for (const trace of traces) {
    const merge = generateMerge(controller, trace.seed);
    if (digestOf(merge) !== trace.digest)
      throw new Error(`${merge.id} was recorded with other files. Record it again.`);
    runs.push({ merge, trace, forecast: await forecastOf(merge, folder, renderer) });
  }
  const heldBack = runs.flatMap((run) => (run.trace.sealed ? { ...run, forecast: run.trace.sealed } : []));
  return { today: tally(runs), sealed: tally(heldBack) };
}
