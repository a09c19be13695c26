import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { VIEWER_HEADER, viewerHeader } from "@/lib/view/viewer";
import type { Access } from "./access";
import { identify } from "./identify";
import { beginSignIn, finishSignIn, signOutByProvider } from "./oidc-routes";
import { foreignReason } from "./origin";
import { sendFont, sendPage } from "./page";
import * as paths from "./paths";
import { refuseRoute, sendRefusalPage } from "./refusals";
import { contentSecurityPolicy, SECURITY_HEADERS } from "./security-headers";
import { linkProblem, signInByForm, signInByLink, signOut } from "./sign-in";
import { mayOpen, type Audience } from "./audience";
import { pathOf, redirect, refuse, urlOf, type Visit } from "./visit";

/** Pages hold no data, which they fetch from the API. */
function audienceOfPage(path: string): Audience {
  const isAsset = /^\/(_next\/static\/|(favicon|icon)\.\w+$)/.test(path);
  return isAsset || path === paths.WALLBOARD_PAGE ? "wallboard" : "viewers";
}

async function answerAuth(visit: Visit): Promise<void> {
  const { request, url, policy } = visit;
  const { oidc } = policy;
  const is = (method: string, path: string) => request.method === method && url.pathname === path;
  if (is("GET", paths.FONT_PATH)) return sendFont(visit);
  if (is("POST", paths.SIGN_OUT_PATH)) return signOut(visit);
  if (oidc && is("GET", paths.SIGN_IN_PATH)) return beginSignIn(visit, oidc);
  if (oidc && is("GET", paths.CALLBACK_PATH)) return finishSignIn(visit, oidc);
  if (oidc && is("POST", paths.BACKCHANNEL_PATH)) return signOutByProvider(visit, oidc);
  if (request.method === "GET") return redirect(visit, "/");
  refuse(visit, 404, "There is no such route.");
}

/** Stands before every page and route. */
export function createGuard(access: Access, audienceOfRoute: (path: string) => Audience | undefined) {
  /** The answers that are still being sent, with the viewer that each was let through as. */
  const open = new Map<ServerResponse, string>();

  /** Cuts the event streams of viewers whose session has ended, or whose access has changed. */
  function recheck(): void {
    for (const [response, header] of open)
      if (viewerHeader(identify(response.req, access.policy, access.sessions).viewer) !== header) response.destroy();
  }

  /** Answers the request, or calls `letThrough`. */
  async function judge(visit: Visit, letThrough: () => void): Promise<void> {
    const { request, response, url, policy, sessions } = visit;
    const route = audienceOfRoute(url.pathname);
    const audience = route ?? audienceOfPage(url.pathname);
    const isPage = !route && !/^\/(api|_next)\//.test(url.pathname);

    const foreign = audience === "anyone" ? undefined : foreignReason(request.headers, policy);
    if (foreign && isPage) return sendPage(visit, 403, { title: "This request is refused", lines: [foreign] });
    if (foreign) return refuse(visit, 403, foreign);
    if (url.pathname.startsWith(paths.AUTH_PREFIX)) return answerAuth(visit).then(recheck);
    if (request.method === "POST" && isPage && (policy.token ?? policy.wallboardToken)) return signInByForm(visit);
    if (request.method !== "GET" && request.method !== "HEAD") return refuse(visit, 405, "Wavegate only reads.");
    if (isPage && url.searchParams.has("token")) return signInByLink(visit);

    const identity = identify(request, policy, sessions);
    if (!mayOpen(identity.viewer, audience))
      return isPage ? sendRefusalPage(visit, identity, linkProblem(visit)) : refuseRoute(visit, identity);
    // What follows must see the very path that was judged.
    request.url = pathOf(url);
    const header = (request.headers[VIEWER_HEADER] = viewerHeader(identity.viewer));
    if (route)
      open.set(
        response.on("close", () => open.delete(response)),
        header,
      );
    letThrough();
  }

  async function admit(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const nonce = randomBytes(18).toString("base64");
    const csp = (request.headers["content-security-policy"] = contentSecurityPolicy(nonce));
    for (const [name, value] of Object.entries({ ...SECURITY_HEADERS, "content-security-policy": csp }))
      response.setHeader(name, value);
    const { policy, sessions } = access;
    let mayPass = false;
    if (!request.url?.startsWith("/")) refuse({ response }, 400, "The request's target must be a path.");
    else await judge({ request, response, url: urlOf(request.url), nonce, policy, sessions }, () => (mayPass = true));
    return mayPass;
  }

  return { admit, recheck };
}
