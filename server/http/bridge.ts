type Api = (request: Request) => Promise<Response>;

/** Next bundles its route handlers apart from the CLI, so a global is all that the two can share. */
const API = Symbol.for("wavegate.api");
const shared = globalThis as { [API]?: Api };

export function publishApi(api: Api): void {
  shared[API] = api;
}

/** The route handler of every route in the table. */
export async function answer(request: Request): Promise<Response> {
  const api = shared[API];
  return api ? api(request) : Response.json({ error: "Start Wavegate with `wavegate serve`." }, { status: 503 });
}
