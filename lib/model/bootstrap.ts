import type { Ref, Source } from "./ref";

/** A place in the repository, outside every unit, that names something which a bootstrap step may apply. */
export interface BootstrapSign {
  name: string;
  /** Absent when a script names the object, since only a manifest tells the kind. */
  kind?: string;
  namespace?: string;
  source: Source;
}

/** An object or an API group that a bootstrap step may supply, and the file that suggests so. */
export type BootstrapSupply = ({ object: Ref } | { apiGroup: string }) & { source: Source };
