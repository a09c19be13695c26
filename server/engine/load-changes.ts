import { pairRoots } from "@/lib/analysis/change/pair-roots";
import type { Estate } from "@/lib/model/estate";
import type { Renderer } from "@/server/sources/render/renderer";
import { loadRevisions, rendererFor } from "./load-estates";
import type { SourceOptions } from "./options";

/** For each alternative root: the Estate at the revision `from`, and the one that `options` names. */
export async function loadChanges(
  options: SourceOptions,
  from: string,
  renderer: Renderer = rendererFor(options),
): Promise<[from: Estate, to: Estate][]> {
  const [before = [], after = []] = await loadRevisions(
    options,
    [{ revision: from, overlay: undefined }, {}],
    renderer,
  );
  return pairRoots(before, after);
}
