/** What someone who may not go on is told: only what is true of them, and only the ways in that this server has. */
import type { Identity } from "./identify";
import { sendPage, type Page } from "./page";
import { SIGN_IN_PATH, WALLBOARD_PAGE } from "./paths";
import type { Policy } from "./policy";
import { pathOf, refuse, type Visit } from "./visit";

const GROUPS_SHOWN = 12;
const WALLBOARD_ONLY = "The wallboard token opens only the wallboard.";
const NOT_THROUGH_PROXY = "Wavegate learns who you are from a sign-on proxy, and no proxy has named you.";

/** The link leads to the configured address, since the provider sends the browser back there. */
export function oidcLinks({ oidc }: Policy, next: string): NonNullable<Page["links"]> {
  if (!oidc) return [];
  const href = new URL(`${SIGN_IN_PATH}?${new URLSearchParams({ next })}`, oidc.home).href;
  return [{ label: `Sign in with ${oidc.name}`, href }];
}

function tokenLabel({ policy: { token, wallboardToken }, url }: Visit): string | undefined {
  if (wallboardToken && url.pathname === WALLBOARD_PAGE) return token ? "Wallboard or access token" : "Wallboard token";
  return token && "Access token";
}

function groupsLine(groups: readonly string[]): string {
  if (groups.length === 0) return "Your sign-in named no groups, and Wavegate gives access by group.";
  const more = groups.length > GROUPS_SHOWN ? ` and ${groups.length - GROUPS_SHOWN} more` : "";
  return `None of your groups has access: ${groups.slice(0, GROUPS_SHOWN).join(", ")}${more}.`;
}

export function sendRefusalPage(visit: Visit, { viewer, person }: Identity, problem?: string): void {
  const { policy, url } = visit;
  const ways = { problem, links: oidcLinks(policy, pathOf(url)), tokenLabel: tokenLabel(visit) };
  const wallboard = viewer?.wallboardOnly ? [{ label: "Open the wallboard", href: WALLBOARD_PAGE }] : [];
  if (person && (!viewer || viewer.wallboardOnly)) {
    const again = person.isFromProxy ? "" : " If you join another group, sign out and in again.";
    return sendPage(visit, 403, {
      ...ways,
      title: "You have no access",
      lines: [
        `You are signed in as ${person.name}. ${groupsLine(person.groups)}`,
        `Ask whoever runs this Wavegate.${again}`,
      ],
      links: wallboard,
      offersSignOut: !person.isFromProxy || Boolean(policy.proxy?.signOutUrl),
    });
  }
  const lines = [
    ...(viewer?.wallboardOnly ? [`This browser has the wallboard token, which opens only the wallboard.`] : []),
    ...(policy.proxy && !policy.oidc && !person ? [`${NOT_THROUGH_PROXY} Open it at the proxy's address.`] : []),
  ];
  const title = ways.links.length > 0 || ways.tokenLabel ? "Sign in" : "Sign in at the proxy";
  sendPage(visit, 401, {
    ...ways,
    title,
    lines,
    links: [...ways.links, ...wallboard],
    offersSignOut: viewer?.wallboardOnly,
  });
}

/** For a program, or a page's own request. */
export function refuseRoute(visit: Visit, { viewer, person }: Identity): void {
  const { token, oidc } = visit.policy;
  if (viewer?.wallboardOnly) return refuse(visit, 403, WALLBOARD_ONLY);
  if (viewer)
    return refuse(visit, 403, "This is for viewers of the whole estate, and your access covers a part of it.");
  if (person) return refuse(visit, 403, "None of your groups has access to Wavegate.");
  if (token) return refuse(visit, 401, "Sign in, or send a token as `Authorization: Bearer`.");
  refuse(visit, 401, oidc ? "Sign in with a browser." : NOT_THROUGH_PROXY);
}
