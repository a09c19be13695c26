import type { RuleName } from "@/lib/model/finding";

/** One line for each rule, for reports that list their rules. */
export const RULE_SUMMARIES: Record<RuleName, string> = {
  deadlock: "Something waits for what can only come after it.",
  "dry-run-blocked": "The dry run stops a unit before it can install the CRD that it needs.",
  "leaky-gate": "The provider comes first, but the gate opens before it is ready.",
  unordered: "Nothing puts the provider first.",
  "missing-provider": "Nothing provides a kind on its cluster.",
  "unknown-dependency": "A dependsOn names no unit of its kind.",
  "manual-approval": "A fresh install stops until a person approves it.",
  "render-failed": "A source is broken.",
  "inert-setting": "A wave, option or health setting has no effect.",
  "invalid-health-check": "A custom health check cannot load or run.",
  "wave-convention": "A resource is not in the wave that wavegate.yaml names for it.",
  "stale-gate": "On an upgrade, an old status can open the gate.",
  "silent-omission": "Something is left out without an error when its provider is late.",
  "early-wave": "A later wave went ahead while an earlier operator was not ready.",
  "unmet-need": "An apply is refused for want of a provider that nothing puts first.",
  "false-healthy": "The controller passes something that is not ready.",
  "operator-down": "An operator that had been ready no longer is.",
  "operator-stuck": "An install cannot finish by itself.",
  "stuck-sync": "A sync has waited too long at one gate, or has given up.",
};

export const RULE_NAMES = Object.keys(RULE_SUMMARIES) as RuleName[];
