import type { Ref } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";

/** An object of the estate, from Git or else from a cluster. */
export interface PlacedManifest {
  /** The object's Ref, with the namespace and cluster that it is applied to. */
  ref: Ref;
  manifest: Manifest;
}
