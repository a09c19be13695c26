import type { Call } from "./route";

export async function metricsRoute(call: Call): Promise<Response> {
  // The table of routes is loaded by the main thread too, which has no use for the Prometheus client.
  const { metricsOf } = await import("@/server/features/metrics/metrics");
  const { estate, view } = call.feed().current();
  return new Response(await metricsOf(estate, view.findings().findings), {
    headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8", "cache-control": "no-store" },
  });
}
