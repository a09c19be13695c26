import type { Ref } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";

/** An object of the estate, from Git or else from a cluster. */
export interface PlacedManifest {
  /** With the namespace and cluster that it gets. */
  ref: Ref;
  manifest: Manifest;
}
