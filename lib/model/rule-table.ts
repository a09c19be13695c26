// `npm run rules` writes this file from the rules in lib/analysis/rules. Edit those.

export type RuleName =
  | "deadlock"
  | "dry-run-blocked"
  | "leaky-gate"
  | "unordered"
  | "missing-provider"
  | "unknown-dependency"
  | "manual-approval"
  | "render-failed"
  | "inert-setting"
  | "invalid-health-check"
  | "wave-convention"
  | "stale-gate"
  | "silent-omission"
  | "data-loss"
  | "apply-refused"
  | "shared-resource"
  | "early-wave"
  | "unmet-need"
  | "false-healthy"
  | "operator-down"
  | "operator-stuck"
  | "stuck-sync"
  | "stuck-deletion"
  | "unhealthy";

export const RULE_TABLE = {
  deadlock: {
    title: "Something waits for what can only come after it.",
    cardWords: { cause: "comes too late", subject: "waits for ever" },
    fixes: ["wave", "wait", "depends-on", "health-check", "wait-job", "crd-application", "split"],
    order: { rank: 5, outcome: "block", isCycle: true },
  },
  "dry-run-blocked": {
    title: "The dry run stops a unit before it can install the CRD that it needs.",
    cardWords: { cause: "its CRDs come too late", subject: "fails the dry run" },
    fixes: ["skip-dry-run", "wait", "depends-on", "health-check", "wait-job", "crd-application", "split"],
    order: { rank: 4, outcome: "block" },
  },
  "leaky-gate": {
    title: "The provider comes first, but the gate opens before it is ready.",
    cardWords: { cause: "is not waited for", subject: "can go too early" },
    fixes: ["wave", "wait", "depends-on", "health-check", "wait-job", "crd-application", "split", "endless-retries"],
    order: { rank: 2, isDeclared: true, outcome: "race" },
  },
  unordered: {
    title: "Nothing puts the provider first.",
    cardWords: { cause: "nothing puts it first", subject: "can go too early" },
    sharedCure: "putting the same provider first",
    fixes: ["wave", "wait", "depends-on", "health-check", "wait-job", "crd-application", "split", "endless-retries"],
    order: { rank: 3, outcome: "race" },
  },
  "missing-provider": {
    title: "Nothing provides a kind on its cluster.",
    cardWords: { cause: "lacks the CRD", subject: "nothing provides it" },
    lacks: "api",
  },
  "unknown-dependency": {
    title: "A dependsOn names no unit of its kind.",
    cardWords: { cause: "does not exist", subject: "depends on nothing" },
    lacks: "unit",
  },
  "manual-approval": {
    title: "A fresh install stops until a person approves it.",
    cardWords: { cause: "waits for approval", subject: "waits for approval" },
  },
  "render-failed": {
    title: "A source is broken.",
    cardWords: { cause: "does not render", subject: "does not render" },
    lacks: "manifests",
  },
  "inert-setting": {
    title: "A wave, option or health setting has no effect.",
    faultsChecks: "by-reason",
    cardWords: { cause: "setting has no effect", subject: "setting has no effect" },
  },
  "invalid-health-check": {
    title: "A custom health check cannot load or run.",
    faultsChecks: "always",
    cardWords: { cause: "broken health check", subject: "broken health check" },
  },
  "wave-convention": {
    title: "A resource is not in the wave that wavegate.yaml names for it.",
    cardWords: { cause: "in the wrong wave", subject: "in the wrong wave" },
  },
  "stale-gate": {
    title: "On an upgrade, an old status can open the gate.",
    harm: { comesOf: "apply", error: "too early", warning: "can be too early" },
    order: { rank: 1, isDeclared: true },
  },
  "silent-omission": { title: "Something is left out without an error when its provider is late." },
  "data-loss": {
    title: "A prune or a cascade deletes data, or something that holds other objects.",
    harm: { comesOf: "deletion", error: "data is lost", warning: "data at risk", isToData: true },
    cardWords: { cause: "takes data with it", subject: "is deleted" },
    fixes: ["setting"],
    sharedCure: "keeping the same object",
  },
  "apply-refused": {
    title: "The API server or the controller will refuse an object.",
    harm: { comesOf: "apply", error: "refused", warning: "may be refused" },
    cardWords: { cause: "is refused", subject: "is refused" },
    lacks: "admission",
    fixes: ["setting"],
  },
  "shared-resource": {
    title: "Two units apply one object with different contents, or one unit holds it twice.",
    cardWords: { cause: "applies it too", subject: "has two owners" },
  },
  "early-wave": {
    title: "A later wave went ahead while an earlier operator was not ready.",
    fixes: ["wave", "wait", "depends-on", "health-check", "wait-job", "crd-application", "split", "endless-retries"],
    isLostRace: true,
    runsAhead: true,
  },
  "unmet-need": {
    title: "An apply is refused for want of a provider that nothing puts first.",
    fixes: ["wave", "wait", "depends-on", "health-check", "wait-job", "crd-application", "split", "endless-retries"],
    isLostRace: true,
  },
  "false-healthy": { title: "The controller passes something that is not ready." },
  "operator-down": { title: "An operator that had been ready no longer is, or is gone while its resources remain." },
  "operator-stuck": { title: "An operator's install or upgrade is stuck." },
  "stuck-sync": {
    title: "A sync has waited too long at one gate, has given up, or has met an error that no retry cures.",
  },
  "stuck-deletion": {
    title: "A finalizer can outlive whatever clears it, or a deletion has hung.",
    harm: { comesOf: "deletion", error: "hangs", warning: "can hang" },
    lacks: "clearing",
    fixes: ["setting"],
  },
  unhealthy: { title: "A unit is not well, and no other rule explains it." },
} as const;
