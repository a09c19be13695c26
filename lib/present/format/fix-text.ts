import { groupBy, uniqueBy } from "@/lib/base/collections";
import { printable } from "@/lib/base/escape";
import type { Terminal } from "@/lib/base/terminal";
import type { Finding } from "@/lib/model/finding";
import type { Fix } from "@/lib/model/fix";
import { countOf } from "@/lib/model/message";
import { locationOf } from "@/lib/model/names";
import { refKey } from "@/lib/model/ref";
import { factText, headingText } from "./check-text";

const MOST_REASONS = 3;

const STATUS_WORDS: Record<Fix["status"], string> = {
  checked: "The patched tree loses this finding and gains none.",
  softened: "The patched tree has only notes in its place.",
  manual: "There is no patch.",
};

/** One fix. Its snippet is left out if `isRepeat`, since an earlier fix has shown it. */
function fixText(
  finding: Pick<Finding<string>, "severity" | "rule" | "message" | "source">,
  fix: Fix,
  terminal: Terminal,
  isRepeat: boolean,
): string {
  const facts = [
    { label: "where", lines: finding.source ? [locationOf(finding.source)] : [] },
    { label: fix.status, lines: [[STATUS_WORDS[fix.status], fix.obstacle].filter(Boolean).join(" ")] },
    { label: fix.status === "manual" ? "change" : "patch", lines: fix.steps },
    { label: "careful", lines: fix.cautions },
    { label: "leaves", lines: fix.leaves },
  ];
  return [
    headingText(finding, terminal),
    ...facts.filter(({ lines }) => lines.length > 0).map((fact) => factText(fact, terminal)),
    ...(fix.snippet && !isRepeat ? [printable(fix.snippet).trimEnd().replace(/^/gm, " ".repeat(14))] : []),
  ].join("\n");
}

/** A paragraph for each fix. Findings with one cause and no patch are printed once for each reason. */
export function fixTexts(
  fixes: Fix[],
  findings: (Omit<Finding, "message"> & { message: string })[],
  terminal: Terminal,
): string[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const pairs = fixes.flatMap((fix) => {
    const finding = byId.get(fix.finding);
    return finding ? [{ fix, finding }] : [];
  });
  const groups = groupBy(pairs, ({ fix, finding: { id, rule, cause } }) =>
    fix.status === "manual" && cause ? `${rule} ${refKey(cause)}` : id,
  );
  const snippets = new Set<string | undefined>();
  return [...groups.values()].flatMap((group) => {
    const shown = uniqueBy(group, ({ fix }) => fix.obstacle).slice(0, MOST_REASONS);
    const texts = shown.map(({ fix, finding }) => {
      const isRepeat = snippets.has(fix.snippet);
      snippets.add(fix.snippet);
      return fixText(finding, fix, terminal, isRepeat);
    });
    const more = group.length - shown.length;
    if (more === 0) return texts;
    return [
      ...texts,
      `No patch either for ${countOf(more, "more finding")} with this cause. --format json has the reason for each.`,
    ];
  });
}
