import { UNLIMITED } from "@/lib/view/scope";
import { createApi } from "@/server/http/api";

/** Calls the API as the guard would for this viewer, without a server. */
export function apiClient(services, scope = UNLIMITED) {
  const api = createApi(services);
  const viewer = encodeURIComponent(JSON.stringify({ scope }));
  const get = (path, query = {}, headers = {}) =>
    api(
      new Request(`http://wavegate${path}?${new URLSearchParams(query)}`, {
        headers: { "x-wavegate-viewer": viewer, ...headers },
      }),
    );
  return { get, json: async (route, query = {}) => (await get(`/api/v1/${route}`, query)).json() };
}

/** The events of a stream that have this name. */
export async function* changesOf(response: Response, name = "change") {
  let pending = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (pending + chunk).split("\n\n");
    pending = frames.pop();
    for (const frame of frames) if (frame.startsWith(`event: ${name}\n`)) yield JSON.parse(frame.split("\ndata: ")[1]);
  }
}
