import type { View } from "@/lib/view/view";
import type { SourceOptions } from "@/server/engine/options";
import { showProgress } from "./progress";

/** One View for each alternative root. */
export async function loadViews(options: SourceOptions): Promise<View[]> {
  const [{ loadEstates }, { analyze }, { view }, { UNLIMITED }] = await Promise.all([
    import("@/server/engine/load-estates"),
    import("@/lib/analysis/analyze"),
    import("@/lib/view/view"),
    import("@/lib/view/scope"),
  ]);
  const estates = await loadEstates(options);
  showProgress("Analysing");
  return estates.map((estate) => view(analyze(estate), UNLIMITED));
}
