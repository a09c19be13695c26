import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { SESSION_COOKIE, WALLBOARD_COOKIE } from "./identify";
import type { Policy } from "./policy";
import type { Token } from "./token";

export const WALLBOARD_PAGE = "/wallboard";

const DAY = 86_400_000;
const SESSION_LENGTH = 7 * DAY;
/** The longest that a browser keeps a cookie. Nobody is there to sign a television in again. */
const WALLBOARD_SESSION_LENGTH = 400 * DAY;
const MAX_FORM_BYTES = 4096;

/** The form posts to the page that it stands in for, so nothing from the request is written into it. */
export function sendSignInPage(response: ServerResponse, nonce: string, problem = ""): void {
  response.writeHead(401, {
    "content-type": "text/html; charset=utf-8",
    "cache-control": "no-store",
    "www-authenticate": "Bearer",
  });
  response.end(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Wavegate</title>
<style nonce="${nonce}">
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  body { display: grid; place-items: center; min-height: 90vh }
  form { display: grid; gap: .5rem; width: min(22rem, 85vw) }
  input, button { font: inherit; padding: .5rem .75rem; border: 1px solid GrayText; border-radius: .375rem }
  button { background: CanvasText; color: Canvas; cursor: pointer }
</style>
<main>
  <form method="post">
    <h1>Wavegate</h1>
    <label for="token">Access token</label>
    <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
    <button>Sign in</button>
    <p role="alert">${problem}</p>
  </form>
</main>
</html>`);
}

function startSession(request: IncomingMessage, response: ServerResponse, cookie: string, token: Token, to: string) {
  const length = cookie === WALLBOARD_COOKIE ? WALLBOARD_SESSION_LENGTH : SESSION_LENGTH;
  const isHttps = request.headers["x-forwarded-proto"] === "https" || request.headers.origin?.startsWith("https:");
  const attributes = `Path=/; Max-Age=${length / 1000}; HttpOnly; SameSite=Lax${isHttps ? "; Secure" : ""}`;
  response.writeHead(303, {
    "set-cookie": `${cookie}=${token.session(Date.now() + length)}; ${attributes}`,
    "cache-control": "no-store",
    location: to,
  });
  response.end();
}

/** Answers the form of the sign-in page. */
export async function signIn(
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  { token, wallboardToken }: Policy,
  nonce: string,
): Promise<void> {
  const fits = Number(request.headers["content-length"]) <= MAX_FORM_BYTES;
  const given = fits ? new URLSearchParams(await text(request)).get("token")?.trim() : undefined;
  const page = url.pathname + url.search;
  if (token?.matches(given)) startSession(request, response, SESSION_COOKIE, token, page);
  else if (wallboardToken?.matches(given)) {
    const to = url.pathname === WALLBOARD_PAGE ? page : WALLBOARD_PAGE;
    startSession(request, response, WALLBOARD_COOKIE, wallboardToken, to);
  } else sendSignInPage(response, nonce, "That is not the token.");
}

/** A television has no keyboard, so its link may carry the wallboard token. Returns whether this one did. */
export function signInByLink(request: IncomingMessage, response: ServerResponse, url: URL, policy: Policy): boolean {
  const { wallboardToken } = policy;
  const query = new URLSearchParams(url.search);
  if (url.pathname !== WALLBOARD_PAGE || !wallboardToken?.matches(query.get("token") ?? undefined)) return false;
  query.delete("token");
  startSession(request, response, WALLBOARD_COOKIE, wallboardToken, WALLBOARD_PAGE + (query.size ? `?${query}` : ""));
  return true;
}
