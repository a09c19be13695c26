export const PAGES = [
  { path: "/", title: "Overview" },
  { path: "/waves", title: "Waves" },
  { path: "/timeline", title: "Timeline" },
  { path: "/findings", title: "Findings" },
  { path: "/health-checks", title: "Health checks" },
  { path: "/review", title: "Review" },
  { path: "/rehearsal", title: "Rehearsal" },
  { path: "/wallboard", title: "Wallboard" },
] as const;

/** The pages that are about one unit. Going from one to another keeps it. */
export const UNIT_PAGES: readonly string[] = ["/waves", "/timeline", "/review"];
