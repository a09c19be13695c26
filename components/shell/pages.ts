export const PAGES = [
  { path: "/", title: "Overview" },
  { path: "/waves", title: "Waves" },
  { path: "/findings", title: "Findings" },
  { path: "/health-checks", title: "Health checks" },
  { path: "/review", title: "Review" },
] as const;
