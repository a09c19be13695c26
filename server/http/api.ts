import type { ErrorView } from "@/lib/view/views";
import { UNLIMITED } from "@/lib/view/scope";
import { viewerIn } from "@/lib/view/viewer";
import { mayOpen } from "./access/audience";
import { logFailure } from "@/server/base/failure";
import { Feeds } from "./feeds";
import { createJobs, type Jobs } from "./jobs/jobs";
import { jsonResponse, withSortedKeys } from "./json";
import { Refusal } from "./refusal";
import type { Call, Services } from "./route";
import { routeAt } from "./routes";

function timeOf(text: string): number {
  const at = /^\d+$/.test(text) ? Number(text) : Date.parse(text);
  if (!Number.isSafeInteger(at)) throw new Refusal(400, "`at` must be milliseconds since 1970, or an ISO 8601 time.");
  return at;
}

function callOf(request: Request, scope: Call["scope"], services: Services & { jobs: Jobs }, feeds: Feeds): Call {
  const query = new URL(request.url).searchParams;
  const optional = (parameter: string) => query.get(parameter) || undefined;
  const feed = () => feeds.get(scope, optional("root"));
  return {
    ...services,
    request,
    scope,
    optional,
    required(parameter) {
      const value = optional(parameter);
      if (value === undefined) throw new Refusal(400, `The parameter \`${parameter}\` is missing.`);
      return value;
    },
    feed,
    async show(read) {
      const text = optional("at");
      if (text === undefined) return read(feed().current());
      const at = timeOf(text);
      const body = await services.history?.replay(at, optional("root"), (report) => read(feed().replay(report)));
      if (!body) throw new Refusal(404, "Nothing is recorded for that moment.");
      return scope === UNLIMITED ? body : withSortedKeys(body);
    },
  };
}

function errorResponse(status: number, error: string): Response {
  return Response.json({ error } satisfies ErrorView, { status, headers: { "cache-control": "no-store" } });
}

/** Answers the routes of the table, for requests that have passed the guard. */
export function createApi(
  services: Services,
  jobs = createJobs(services.engine.options),
): (request: Request) => Promise<Response> {
  const feeds = new Feeds(services);
  return async (request) => {
    const route = routeAt(new URL(request.url).pathname);
    if (!route) return errorResponse(404, "There is no such route.");
    const viewer = viewerIn(request.headers);
    if (!mayOpen(viewer, route.audience)) return errorResponse(403, "You may not open this route.");
    try {
      const body = await route.answer(callOf(request, viewer?.scope ?? [], { ...services, jobs }, feeds));
      return body instanceof Response ? body : jsonResponse(request, body);
    } catch (error) {
      if (error instanceof Refusal) return errorResponse(error.status, error.message);
      if (request.signal.aborted) return errorResponse(503, "The request was aborted.");
      logFailure(`Could not answer ${route.path}`, error);
      return errorResponse(500, "Wavegate failed to answer. Its log has the cause.");
    }
  };
}
