/** The user's credentials may open more repositories than a tenant may. A Tenant says what its units get. */

export interface SourceRequest {
  type: "git" | "oci" | "chart";
  url: string;
  revision?: string;
}

export type Grant =
  | { type: "all" }
  /** These commits or digests are read with the user's credentials, and anything else without. */
  | { type: "only"; revisions: readonly string[] }
  | { type: "none"; reason: string; hint: string };

export type Tenant = (request: SourceRequest) => Grant;

export const ALL: Grant = { type: "all" };

function narrower(a: Grant, b: Grant): Grant {
  if (a.type === "none" || b.type === "all") return a;
  if (b.type === "none" || a.type === "all") return b;
  return { type: "only", revisions: a.revisions.filter((revision) => b.revisions.includes(revision)) };
}

export function both(a: Tenant | undefined, b: Tenant | undefined): Tenant | undefined {
  return a && b ? (request) => narrower(a(request), b(request)) : (a ?? b);
}
