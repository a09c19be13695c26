import { textAt, valueAt } from "@/lib/model/kube";
import { failureText } from "@/server/base/failure";
import { cookiesNamed, setCookie } from "./cookies";
import type { OidcProvider } from "./oidc";
import { sendPage } from "./page";
import { oidcLinks } from "./refusals";
import { startSession } from "./sign-in";
import { formField, pathOf, redirect, refuse, urlOf, type Visit } from "./visit";

/** Each attempt has a cookie of its own, so that several tabs can sign in at once. */
const attemptCookie = (state: string) => `wavegate_attempt_${state.replace(/\W/g, "").slice(0, 12)}`;
const ATTEMPT_LENGTH = 15 * 60_000;
/** A browser drops a cookie of over 4 kB. */
const LONGEST_NEXT = 2000;

function sendFailure(visit: Visit, status: number, problem: string, next: string): void {
  sendPage(visit, status, { title: "You are not signed in", problem, links: oidcLinks(visit.policy, next) });
}

/** The library's own message is general. What the provider said, or what was wrong with it, lies below. */
function logFailed(what: string, error: unknown): void {
  const cause = valueAt(error, "cause");
  const details = [textAt(error, "error"), textAt(error, "error_description"), textAt(cause, "message")];
  const [expected, found] = [textAt(cause, "expected"), textAt(cause, "body", "issuer")];
  if (expected && found) details.push(`it calls itself ${found}, not ${expected}`);
  if (textAt(error, "code") === "OAUTH_WWW_AUTHENTICATE_CHALLENGE") details.push("it refused the client");
  console.error(`${what}: ${failureText([(error as Error).message, ...details].filter(Boolean).join("; "))}`);
}

export async function beginSignIn(visit: Visit, oidc: OidcProvider): Promise<void> {
  const wanted = pathOf(urlOf(visit.url.searchParams.get("next") ?? "/"));
  const next = wanted.length > LONGEST_NEXT ? "/" : wanted;
  try {
    const { url, attempt } = await oidc.begin();
    const value = Buffer.from([attempt.state, attempt.nonce, attempt.verifier, next].join(" ")).toString("base64url");
    const isSecure = oidc.home.protocol === "https:";
    setCookie(visit.response, { name: attemptCookie(attempt.state), value, lastsMs: ATTEMPT_LENGTH, isSecure });
    redirect(visit, url);
  } catch (error) {
    logFailed("Could not read the OIDC provider", error);
    sendFailure(visit, 502, `Wavegate cannot use ${oidc.name} just now. Its log has the cause.`, next);
  }
}

export async function finishSignIn(visit: Visit, oidc: OidcProvider): Promise<void> {
  const { request, response, url } = visit;
  const name = attemptCookie(url.searchParams.get("state") ?? "");
  const [kept = ""] = cookiesNamed(request, name);
  const [state, nonce, verifier, wanted = "/"] = Buffer.from(kept, "base64url").toString().split(" ");
  const next = pathOf(urlOf(wanted));
  if (!state || !nonce || !verifier)
    return sendFailure(visit, 400, "This sign-in is over, or it began in another browser.", next);
  setCookie(response, { name });
  try {
    const session = await oidc.finish(url.search, { state, nonce, verifier });
    await startSession(visit, oidc, session, oidc.home.protocol === "https:");
    redirect(visit, next);
  } catch (error) {
    if (textAt(error, "error") === "access_denied")
      return sendFailure(visit, 403, `The sign-in was cancelled, or ${oidc.name} refused it.`, next);
    logFailed("A sign-in failed", error);
    sendFailure(visit, 502, `Wavegate could not complete the sign-in with ${oidc.name}. Its log has the cause.`, next);
  }
}

/** The provider calls this when someone signs out there. */
export async function signOutByProvider(visit: Visit, oidc: OidcProvider): Promise<void> {
  const isEnded = await oidc.endedBy((await formField(visit, "logout_token")) ?? "").catch(() => undefined);
  if (!isEnded) return refuse(visit, 400, "This is not a logout token of the provider's.");
  await visit.sessions.end(isEnded);
  visit.response.writeHead(200, { "cache-control": "no-store" }).end();
}
