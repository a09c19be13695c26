import { fixText } from "./fix-text";
import type { Terminal } from "@/lib/base/terminal";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import type { Finding } from "@/lib/model/finding";
import { countOf } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import type { Fix } from "@/lib/model/fix";

const MOST_REASONS = 3;

/** A paragraph for each fix. Findings with one cause and no patch are told once for each reason. */
export function fixTexts(
  fixes: Fix[],
  findings: (Omit<Finding, "message"> & { message: string })[],
  terminal: Terminal,
): string[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const results = fixes.flatMap((fix) => {
    const finding = byId.get(fix.finding);
    return finding ? [{ fix, finding }] : [];
  });
  const groups = groupBy(results, ({ fix, finding: { id, rule, cause } }) =>
    fix.status === "manual" && cause ? `${rule} ${refKey(cause)}` : id,
  );
  const snippets = new Set<string | undefined>();
  return [...groups.values()].flatMap((group) => {
    const told = uniqueBy(group, ({ fix }) => fix.obstacle).slice(0, MOST_REASONS);
    const texts = told.map(({ fix, finding }) => {
      const isRepeat = snippets.has(fix.snippet);
      snippets.add(fix.snippet);
      return fixText(finding, fix, terminal, isRepeat);
    });
    const more = group.length - told.length;
    if (more === 0) return texts;
    return [
      ...texts,
      `No patch either for ${countOf(more, "more finding")} with this cause. --format json has the reason for each.`,
    ];
  });
}
