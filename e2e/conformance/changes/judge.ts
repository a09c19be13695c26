import type { Forecast } from "./forecast";
import type { Outcome } from "./trace";

const isOfKind = (kind: string) => (key: string) => key.startsWith(`${kind}/`);

export const findingsOf = ({ findings }: Forecast, rule: string) => findings.filter((each) => each.rule === rule);

/** How a run contradicts what was said of it. */
export function contradictionsOf(forecast: Forecast, outcome: Outcome, isTeardown: boolean): string[] {
  const { kept, deleted, hanging, unfinished } = outcome;
  // A teardown is meant to delete its claims.
  const lost = isTeardown ? [] : deleted.filter(isOfKind("persistentvolumeclaim"));
  const stuck = findingsOf(forecast, "stuck-deletion");
  const names = (rule: string) => (key: string) =>
    findingsOf(forecast, rule).some(({ subjects }) => subjects.includes(key));
  const isListed = (key: string) => forecast.deleted.includes(key) || forecast.perhapsDeleted.includes(key);
  const isCertain = ({ severity }: Forecast["findings"][number]) => severity === "error";
  // What holds a Widget hangs because of it. Anything else that hangs is a cause itself.
  const widgets = hanging.filter(isOfKind("widget"));
  const unforeseen = widgets.length > 0 ? widgets.filter((key) => !names("stuck-deletion")(key)) : hanging;
  // A sync or a cascade that has stopped never gets to the rest of its deletions.
  const hasEnded = hanging.length + unfinished.length === 0;
  const tell = (keys: readonly string[], words: string) => keys.map((key) => `${key} ${words}`);
  return [
    ...tell(
      deleted.filter((key) => !isListed(key)),
      "was called kept, and is deleted",
    ),
    ...tell(
      lost.filter((key) => !names("data-loss")(key)),
      "is lost, and no finding says so",
    ),
    ...tell(widgets.length > 0 || stuck.length === 0 ? unforeseen : [], "hangs, and no finding says so"),
    ...tell(forecast.findings.length === 0 ? unfinished : [], "was called safe, and does not finish"),
    ...tell(hasEnded ? kept.filter((key) => forecast.deleted.includes(key)) : [], "was called deleted, and is kept"),
    ...tell(
      hanging.length === 0 ? stuck.filter(isCertain).flatMap(({ subjects }) => subjects) : [],
      "was sure to hang, and nothing does",
    ),
    ...tell(
      hasEnded ? findingsOf(forecast, "apply-refused").flatMap(({ subjects }) => subjects) : [],
      "was to be refused, and every unit has finished",
    ),
  ];
}
