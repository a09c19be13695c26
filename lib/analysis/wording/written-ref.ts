import type { Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";

/** The ref of what the user wrote: for a stand-in, that is its unit. */
export function writtenRef({ ref, unit, inferred, implicit }: Resource): Ref {
  return inferred || implicit ? unit.ref : ref;
}
