import type { Inventory } from "./inventory";
import type { Gap, InferredNeed } from "./need";
import type { Outside } from "./outside";
import type { Providers } from "./providers";

/** What is known of one cluster while its needs are inferred, and where they are collected. */
export interface Context {
  inventory: Inventory;
  providers: Providers;
  outside: Outside;
  needs: InferredNeed[];
  gaps: Gap[];
}
