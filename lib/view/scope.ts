/** The units that match every list given. `*` in an entry matches any run of characters. */
export interface Grant {
  projects?: readonly string[];
  /** A unit matches by its own namespace or by its destination's. */
  namespaces?: readonly string[];
}

export const UNLIMITED = "unlimited";

/** What a viewer may see: everything, or the units that any of these grants covers. */
export type Scope = typeof UNLIMITED | readonly Grant[];
