/** The user's credentials may open more repositories than a tenant may. A Tenant says what its units get. */

export interface SourceRequest {
  type: "git" | "oci" | "chart";
  url: string;
  revision?: string;
  /** A chart's name. */
  name?: string;
  /**
   * On a server with tenants, asks for files that take no credentials: the working folder or a stand-in that `url`
   * names, or what is taken for it by a path or a chart's name alone. Only `all` opens them.
   */
  local?: "folder" | "stand-in" | "guess";
}

export type Grant =
  | { type: "all" }
  /** These commits or digests are read with the user's credentials, and anything else without. */
  | { type: "only"; revisions: readonly string[]; why?: string }
  | { type: "none"; reason: string; hint: string };

export type Tenant = (request: SourceRequest) => Grant;

export const ALL: Grant = { type: "all" };

export const PUBLIC = { type: "only", revisions: [] } as const satisfies Grant;

function narrower(a: Grant, b: Grant): Grant {
  if (a.type === "none" || b.type === "all") return a;
  if (b.type === "none" || a.type === "all") return b;
  return { ...a, revisions: a.revisions.filter((revision) => b.revisions.includes(revision)) };
}

export function both(a: Tenant | undefined, b: Tenant | undefined): Tenant | undefined {
  return a && b ? (request) => narrower(a(request), b(request)) : (a ?? b);
}
