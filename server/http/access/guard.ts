import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { ErrorView } from "@/lib/view/views";
import { identify } from "./identify";
import { foreignReason } from "./origin";
import type { Policy } from "./policy";
import { contentSecurityPolicy, SECURITY_HEADERS } from "./security-headers";
import { sendSignInPage, signIn, signInByLink, WALLBOARD_PAGE } from "./sign-in";
import { mayOpen, type Audience, type Viewer } from "./viewer";

/** Carries the viewer through Next to the API. The guard sets it on every request, whatever the client sent. */
const VIEWER_HEADER = "x-wavegate-viewer";

export function viewerOf(request: Request): Viewer | undefined {
  const header = request.headers.get(VIEWER_HEADER);
  return header ? (JSON.parse(decodeURIComponent(header)) as Viewer) : undefined;
}

/** Pages hold no data, which they fetch from the API. */
function audienceOfPage(path: string): Audience {
  const isAsset = /^\/(_next\/static\/|(favicon|icon)\.\w+$)/.test(path);
  return isAsset || path === WALLBOARD_PAGE ? "wallboard" : "viewers";
}

function refuse(response: ServerResponse, status: number, error: string): false {
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (status === 405) response.setHeader("allow", "GET, HEAD");
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify({ error } satisfies ErrorView));
  return false;
}

/** Stands before every page and route. Resolves to whether the request may go on; if not, it has been answered. */
export function createGuard(policy: Policy, audienceOfRoute: (path: string) => Audience | undefined) {
  return async (request: IncomingMessage, response: ServerResponse): Promise<boolean> => {
    const nonce = randomBytes(18).toString("base64");
    const csp = contentSecurityPolicy(nonce);
    for (const [name, value] of Object.entries({ ...SECURITY_HEADERS, "content-security-policy": csp }))
      response.setHeader(name, value);

    if (!request.url?.startsWith("/")) return refuse(response, 400, "The request's target must be a path.");
    const url = new URL(`http://wavegate${request.url}`);
    // "//host" in a redirect would leave the site.
    url.pathname = url.pathname.replace(/\/{2,}/g, "/");
    const route = audienceOfRoute(url.pathname);
    const audience = route ?? audienceOfPage(url.pathname);
    const isPage = !route && !/^\/(api|_next)\//.test(url.pathname);
    const hasSignIn = isPage && Boolean(policy.token ?? policy.wallboardToken);

    const foreign = audience === "anyone" ? undefined : foreignReason(request.headers, policy);
    if (foreign) return refuse(response, 403, foreign);
    if (request.method === "POST" && hasSignIn) {
      await signIn(request, response, url, policy, nonce);
      return false;
    }
    if (request.method !== "GET" && request.method !== "HEAD") return refuse(response, 405, "Wavegate only reads.");
    if (signInByLink(request, response, url, policy)) return false;

    const identity = identify(request, policy);
    const viewer = identity === "no-group" ? undefined : identity;
    if (mayOpen(viewer, audience)) {
      // What follows must see the very path that was judged.
      request.url = url.pathname + url.search;
      request.headers[VIEWER_HEADER] = viewer ? encodeURIComponent(JSON.stringify(viewer)) : "";
      request.headers["content-security-policy"] = csp;
      return true;
    }
    if (identity === "no-group") return refuse(response, 403, "None of your groups has access to Wavegate.");
    if (hasSignIn) {
      sendSignInPage(response, nonce);
      return false;
    }
    if (!viewer) return refuse(response, 401, "Sign in, or send a token as `Authorization: Bearer`.");
    const limit = viewer.wallboardOnly ? "The wallboard token opens only the wallboard." : "Your access is limited.";
    return refuse(response, 403, limit);
  };
}
