/** Signing in with a token, and signing out of any session. */
import { randomBytes } from "node:crypto";
import { cookiesNamed, SESSION_COOKIE, setCookie, WALLBOARD_COOKIE } from "./cookies";
import { identify, sessionOf, wallboardPassOf } from "./identify";
import { sendPage } from "./page";
import { WALLBOARD_PAGE } from "./paths";
import { sendRefusalPage } from "./refusals";
import type { Session } from "./sessions";
import type { Token } from "./token";
import { formField, pathOf, redirect, type Visit } from "./visit";

const DAY = 86_400_000;
const SESSION_LENGTH = 7 * DAY;
/** The longest that a browser keeps a cookie. Nobody is there to sign a television in again. */
const WALLBOARD_SESSION_LENGTH = 400 * DAY;
/** Carries the news of a wrong token past the redirect that takes it out of the address. */
const BAD_LINK = { name: "wavegate_bad_link", value: "1", lastsMs: 10_000 };

/** A browser has one session, so this ends the one that it had. */
export async function startSession(visit: Visit, origin: Pick<Token, "keyOf">, session: Session, isSecure?: boolean) {
  const { request, response, policy, sessions } = visit;
  const former = sessionOf(request, policy, sessions);
  await sessions.end((each) => each === former);
  const value = randomBytes(32).toString("base64url");
  await sessions.add(origin.keyOf(value), session);
  setCookie(response, { name: SESSION_COOKIE, value, lastsMs: session.expiresAt - Date.now(), isSecure });
}

function giveWallboardPass({ response }: Visit, token: Token): void {
  const value = token.pass(Date.now() + WALLBOARD_SESSION_LENGTH);
  setCookie(response, { name: WALLBOARD_COOKIE, value, lastsMs: WALLBOARD_SESSION_LENGTH });
}

/** Answers the form of the sign-in page. */
export async function signInByForm(visit: Visit): Promise<void> {
  const { request, url, policy, sessions } = visit;
  const { token, wallboardToken } = policy;
  const given = await formField(visit, "token");
  if (token?.matches(given)) {
    await startSession(visit, token, { expiresAt: Date.now() + SESSION_LENGTH });
    redirect(visit, pathOf(url));
  } else if (wallboardToken?.matches(given)) {
    giveWallboardPass(visit, wallboardToken);
    redirect(visit, url.pathname === WALLBOARD_PAGE ? pathOf(url) : WALLBOARD_PAGE);
  } else sendRefusalPage(visit, identify(request, policy, sessions), "That is not the token.");
}

/** A television has no keyboard, so its link may carry the wallboard token. Right or wrong, no token stays there. */
export function signInByLink(visit: Visit): void {
  const { url, response, policy } = visit;
  const { wallboardToken } = policy;
  const given = url.searchParams.get("token") ?? "";
  url.searchParams.delete("token");
  // A "+" that was pasted into a link arrives as a space.
  if (wallboardToken && [given, given.replaceAll(" ", "+")].some((each) => wallboardToken.matches(each)))
    giveWallboardPass(visit, wallboardToken);
  else setCookie(response, BAD_LINK);
  redirect(visit, pathOf(url));
}

export function linkProblem({ request, response }: Visit): string | undefined {
  if (cookiesNamed(request, BAD_LINK.name).length === 0) return undefined;
  setCookie(response, { name: BAD_LINK.name });
  return "The token in that link is not the wallboard token.";
}

export async function signOut(visit: Visit): Promise<void> {
  const { request, response, policy, sessions } = visit;
  const { oidc, proxy } = policy;
  const session = sessionOf(request, policy, sessions);
  const pass = wallboardPassOf(request, policy, sessions);
  await sessions.end((each) => each === session);
  if (pass) await sessions.add(pass.key, { expiresAt: pass.expiresAt, isRevocation: true });
  for (const name of [SESSION_COOKIE, WALLBOARD_COOKIE]) setCookie(response, { name });

  const linkTo = (href: string | undefined, label: string) => (href ? [{ label, href }] : []);
  if (identify(request, policy, sessions).person?.isFromProxy) {
    const lines = ["The sign-on proxy holds your session, so it ends there."];
    const links = [...linkTo(proxy?.signOutUrl, "Sign out at the proxy"), ...linkTo("/", "Back to Wavegate")];
    return sendPage(visit, 200, { title: "You are still signed in", lines, links });
  }
  const provider = session?.person && oidc;
  const there = await provider?.signOutUrl(session?.idToken).catch(() => undefined);
  sendPage(visit, 200, {
    title: "You are signed out",
    lines: provider ? [`Your session at ${provider.name} goes on, so signing in here may need no password.`] : [],
    links: [...linkTo(there, `Sign out of ${provider?.name} too`), ...linkTo("/", "Sign in again")],
  });
}
