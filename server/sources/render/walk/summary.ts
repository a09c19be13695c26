import { byIdentity } from "@/lib/base/collections";
import type { Manifest } from "@/lib/model/rendering";
import { rendererFor } from "../renderers/controllers";

interface Summary {
  /** The manifests that are units. */
  units: Manifest[];
  /** The working folder's files that the manifests come from. */
  files: string[];
}

/** A unit is walked several times while roots are sought. This way its manifests are looked through once. */
export const summaryOf = byIdentity((manifests: readonly Manifest[]): Summary => {
  const summary: Summary = { units: [], files: [] };
  let lastFile: string | undefined;
  for (const manifest of manifests) {
    const { object, source } = manifest;
    if (rendererFor(object)) summary.units.push(manifest);
    if (source && !source.repository && source.file !== lastFile) summary.files.push((lastFile = source.file));
  }
  return summary;
});
