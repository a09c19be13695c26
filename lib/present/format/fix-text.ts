import type { Fix } from "@/lib/model/fix";
import type { Finding } from "@/lib/model/finding";
import { factText, headingText } from "./check-text";
import { printable } from "@/lib/base/escape";
import { locationOf } from "@/lib/model/names";
import type { Terminal } from "@/lib/base/terminal";

const STATUS_WORDS: Record<Fix["status"], string> = {
  checked: "The patched tree loses this finding and gains none.",
  softened: "The patched tree has only notes in its place.",
  manual: "There is no patch.",
};

/** `isRepeat`: an earlier fix has shown the same snippet. */
export function fixText(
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
