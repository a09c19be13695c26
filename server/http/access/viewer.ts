import type { Scope } from "@/lib/view/scope";
import { UNLIMITED } from "@/lib/view/scope";

export interface Viewer {
  scope: Scope;
  /** It came with the wallboard token. */
  wallboardOnly?: boolean;
}

/** Who may open a route, from the widest circle to the narrowest. */
export type Audience = "anyone" | "wallboard" | "viewers" | "unlimited";

export function mayOpen(viewer: Viewer | undefined, audience: Audience): boolean {
  if (audience === "anyone") return true;
  if (!viewer) return false;
  if (audience === "wallboard") return true;
  return !viewer.wallboardOnly && (audience === "viewers" || viewer.scope === UNLIMITED);
}
