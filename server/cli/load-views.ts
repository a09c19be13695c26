import type { Estate } from "@/lib/model/estate";
import type { View } from "@/lib/view/view";
import type { SourceOptions } from "@/server/engine/options";
import { tell } from "./output";
import { showProgress } from "./progress";

/** One View for each alternative root. */
export async function loadViews(options: SourceOptions): Promise<View[]> {
  const [{ loadEstates }, { analyze }, { view }, { UNLIMITED }] = await Promise.all([
    import("@/server/engine/load-estates"),
    import("@/lib/analyze"),
    import("@/lib/view/view"),
    import("@/lib/view/scope"),
  ]);
  const estates = await loadEstates(options);
  if (estates.every(isEmpty) && !options.revision)
    tell(
      `warning: No Argo CD or Flux unit was found in ${options.repo}. Name the entry point with --root; a chart may need --values or --set.`,
    );
  showProgress("Analysing");
  return estates.map((estate) => view(analyze(estate), UNLIMITED));
}

function isEmpty({ rendering, clusters }: Estate): boolean {
  return clusters.size === 0 && !rendering?.units.length && !rendering?.failures.length;
}
