import { UNLIMITED } from "@/lib/view/scope";
import type { Viewer } from "@/lib/view/viewer";

/** Who may open a route, from the widest circle to the narrowest. */
export type Audience = "anyone" | "wallboard" | "viewers" | "unlimited";

export function mayOpen(viewer: Viewer | undefined, audience: Audience): boolean {
  if (audience === "anyone") return true;
  if (!viewer) return false;
  if (audience === "wallboard") return true;
  return !viewer.wallboardOnly && (audience === "viewers" || viewer.scope === UNLIMITED);
}
