import type { Ref, Source } from "./ref";

/** A place in the repository, outside every unit, that names something which a bootstrap step may apply. */
export interface BootstrapSign {
  name: string;
  /** A manifest says the kind. A script only holds the name. */
  kind?: string;
  namespace?: string;
  source: Source;
}

/** An object or an API group that a bootstrap step may supply, and the file that suggests so. */
export type BootstrapSupply = ({ object: Ref } | { apiGroup: string }) & { source: Source };
