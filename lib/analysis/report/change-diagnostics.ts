import { memoize, once, uniqueBy } from "@/lib/base/collections";
import type { Change } from "../change/change";
import { convergedStructureOf } from "../change/sides";
import { RULES } from "../rules";
import { findingOf, type FindingDraft } from "../rules/shared/finding-draft";
import type { Diagnostic, Rule } from "../rules/shared/rule";
import type { Cell } from "../status/cells";
import { Pass } from "../status/pass";
import { worstFirst } from "./diagnostics";

const draftsOf: Cell<Rule, FindingDraft[]> = (rule, tracker) => [
  ...(rule.judgeStructure?.(tracker.structure, tracker.estate) ?? []),
  ...tracker.structure.units.flatMap((unit) => rule.judgeUnitStructure?.(unit, tracker) ?? []),
];

/**
 * What the rules say of a change. `pass` holds just the needs that the change opens, so the rules about a rebuild
 * judge it too. What they would say of the old revision as well is left out.
 */
export function changeDiagnostics(change: Change, pass: Pass): Diagnostic[] {
  const { before } = change;
  const converged = once(
    () => new Pass(convergedStructureOf(before), { ...before.estate, clusters: new Map() }, "only"),
  );
  const oldIds = memoize(
    (rule: Rule) =>
      new Set(
        converged()
          .read(draftsOf, rule)
          .map((draft) => findingOf(rule.id, draft).id),
      ),
  );
  const introduced = (rule: Rule) =>
    change.when === "teardown"
      ? []
      : pass.read(draftsOf, rule).filter((draft) => !oldIds(rule).has(findingOf(rule.id, draft).id));
  const diagnostics = RULES.flatMap((rule) =>
    (rule.judgeChange?.(change, pass.structure) ?? introduced(rule)).map((made): Diagnostic => {
      const draft = { ...made, when: change.when };
      return { rule, draft, finding: findingOf(rule.id, draft) };
    }),
  );
  return uniqueBy(diagnostics.sort(worstFirst), ({ finding }) => finding.id);
}
