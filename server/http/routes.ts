import { faultyChecks } from "@/lib/view/faulty-checks";
import openApi from "@/docs/openapi.json";
import { searchView } from "@/lib/view/search";
import { SEARCH_LIMIT } from "@/lib/view/views";
import { fixRoute } from "./fix-route";
import { leaksRoute, syncsRoute, timelineRoute } from "./history-routes";
import { metricsRoute } from "./metrics-route";
import { REHEARSAL_ROUTES } from "./rehearsal-routes";
import { eventStream } from "./event-stream";
import { review, reviewUnit, revisions } from "./review-routes";
import { found, Refusal } from "./refusal";
import type { Route } from "./route";
import { wallboardRoute } from "./wallboard-route";

const MOMENT = ["root?", "at?"];

/** Every route but the pages. Access checks and the OpenAPI file (`npm run openapi`) both follow this table. */
export const ROUTES: Route[] = [
  {
    path: "/healthz",
    audience: "anyone",
    summary: "The process answers.",
    body: "ProbeView",
    answer: () => ({ ok: true }),
  },
  {
    path: "/readyz",
    audience: "anyone",
    summary: "The first complete view has been made. Until then: 503.",
    body: "ProbeView",
    answer({ engine }) {
      if (!engine.isReady()) throw new Refusal(503, "The estate is still being read.");
      return { ok: true };
    },
  },
  {
    path: "/metrics",
    audience: "viewers",
    summary: "Gauges for Prometheus.",
    body: "text/plain",
    answer: metricsRoute,
  },
  {
    path: "/api/v1/estate",
    audience: "viewers",
    summary: "Every unit, worst first, with the stories and what is known of each cluster.",
    parameters: MOMENT,
    body: "EstateView",
    answer: (call) => call.show((shown) => shown.estate),
  },
  {
    path: "/api/v1/unit",
    audience: "viewers",
    summary: "One unit's resources, needs and findings.",
    parameters: ["id", ...MOMENT],
    body: "VersionedUnitView",
    answer: (call) => call.show((shown) => found(shown.detail(call.required("id")), "unit")),
  },
  {
    path: "/api/v1/findings",
    audience: "viewers",
    summary: "All findings, worst first, and those that are ignored.",
    parameters: MOMENT,
    body: "FindingsView",
    answer: (call) => call.show((shown) => shown.view.findings()),
  },
  {
    path: "/api/v1/health-checks",
    audience: "viewers",
    summary: "Each kind in use, the health check in force for it, and the checks that never load or run.",
    parameters: MOMENT,
    body: "HealthChecksView",
    answer: (call) =>
      call.show((shown) => ({ checks: shown.view.healthChecks(), faults: faultyChecks(shown.view.findings()) })),
  },
  {
    path: "/api/v1/search",
    audience: "viewers",
    summary: `Up to ${SEARCH_LIMIT} units, resources and objects in the evidence, and as many findings, that hold every word.`,
    parameters: ["q?", ...MOMENT],
    body: "SearchView",
    answer: (call) => call.show((shown) => searchView(shown.view, call.optional("q") ?? "", SEARCH_LIMIT)),
  },
  {
    path: "/api/v1/manifest",
    audience: "viewers",
    summary: "What Git wants and what is live for one node, as redacted YAML.",
    parameters: ["unit", "node", ...MOMENT],
    body: "ManifestView",
    answer: (call) =>
      call.show((shown) => found(shown.view.manifest(call.required("unit"), call.required("node")), "node")),
  },
  {
    path: "/api/v1/events",
    audience: "viewers",
    summary:
      "Server-sent events: `change` (ChangeEvent) at once and on every change, `unit` (UnitEvent) when the given unit changes, `beat` (BeatEvent) every 5 s.",
    parameters: ["root?", "compact?", "unit?"],
    body: "text/event-stream",
    answer: (call) =>
      eventStream(call.feed(), call.request.signal, {
        isCompact: call.optional("compact") === "true",
        unit: call.optional("unit"),
      }),
  },
  {
    path: "/api/v1/syncs",
    audience: "viewers",
    summary: "The latest recorded syncs of all units.",
    parameters: ["root?"],
    body: "SyncsView",
    answer: syncsRoute,
  },
  {
    path: "/api/v1/timeline",
    audience: "viewers",
    summary: "One unit's recorded syncs, and when Wavegate was not watching.",
    parameters: ["id", "root?"],
    body: "TimelineView",
    answer: timelineRoute,
  },
  {
    path: "/api/v1/leaks",
    audience: "viewers",
    summary: "The gates that have leaked, the most frequent first.",
    parameters: ["root?"],
    body: "LeaksView",
    answer: leaksRoute,
  },
  {
    path: "/api/v1/wallboard",
    audience: "wallboard",
    summary: "One verdict, and a tile for each unit in trouble. Each filter can be repeated.",
    parameters: ["cluster?", "project?", "namespace?", "label?", "root?"],
    body: "WallboardView",
    answer: wallboardRoute,
  },
  {
    path: "/api/v1/revisions",
    audience: "unlimited",
    summary: "The working folder's branches, tags and recent commits.",
    body: "RevisionsView",
    answer: revisions,
  },
  {
    path: "/api/v1/review",
    audience: "unlimited",
    summary:
      "What merging one revision into another does to a running cluster, and how it changes a rebuild. `allRoots=true` judges every root.",
    parameters: ["base", "head?", "root?", "allRoots?"],
    body: "ReviewView",
    answer: review,
  },
  {
    path: "/api/v1/review/unit",
    audience: "unlimited",
    summary: "One unit at each of two revisions.",
    parameters: ["id", "base", "head?", "root?"],
    body: "ReviewUnitView",
    answer: reviewUnit,
  },
  {
    path: "/api/v1/fix",
    audience: "unlimited",
    summary: "A patch for one finding, checked by analysing the patched working folder. It can take seconds.",
    parameters: ["finding", "root?"],
    body: "FixView",
    answer: fixRoute,
  },
  ...REHEARSAL_ROUTES,
  {
    path: "/api/v1/openapi.json",
    audience: "viewers",
    summary: "This document.",
    body: "application/json",
    answer: () => openApi,
  },
];

export const routeAt = (path: string) => ROUTES.find((route) => route.path === path);
