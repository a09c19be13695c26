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

/** One View for each alternative root, of the change from a revision or, without one, of a teardown. */
export async function loadChangeViews(options: SourceOptions, from: string | undefined): Promise<View[]> {
  const [{ loadEstates }, { loadChanges }, { analyzeChange, analyzeTeardown }, { view }, { UNLIMITED }] =
    await Promise.all([
      import("@/server/engine/load-estates"),
      import("@/server/engine/load-changes"),
      import("@/lib/analysis/analyze-change"),
      import("@/lib/view/view"),
      import("@/lib/view/scope"),
    ]);
  const reports =
    from === undefined
      ? (await loadEstates(options)).map(analyzeTeardown)
      : (await loadChanges(options, from)).map((pair) => analyzeChange(...pair));
  return reports.map((report) => view(report, UNLIMITED));
}
