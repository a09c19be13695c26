import { byIdentity } from "@/lib/base/collections";
import { isFields } from "@/lib/model/kube";
import type { Manifest } from "@/lib/model/rendering";
import { LIMITS, megabytes, SPLIT_THE_ESTATE } from "@/server/base/limits";
import { Unavailable } from "@/server/base/source-errors";

/** About what a value takes in memory besides its text. */
const BYTES_PER_VALUE = 64;

/** An object's size. This is a loop, since a live object can nest deeper than the stack. */
function bytesOf(object: object): number {
  let bytes = 0;
  for (const open: unknown[] = [object]; open.length > 0; bytes += BYTES_PER_VALUE) {
    const value = open.pop();
    if (typeof value === "string") bytes += value.length;
    else if (Array.isArray(value)) for (const item of value) open.push(item);
    else if (isFields(value))
      for (const key in value) {
        bytes += key.length;
        open.push(value[key]);
      }
  }
  return bytes;
}

/** An estate is walked many times, and most of its objects stay the same. */
const weightOf = byIdentity(bytesOf);

/** What the units of an estate come to so far. Each may keep to its own limits, and all together be too much. */
export class EstateTotal {
  readonly #weighed = new Set<object>();
  #objects = 0;
  #bytes = 0;

  add(manifests: readonly Manifest[]): void {
    this.#objects += manifests.length;
    for (const { object } of manifests) {
      if (this.#weighed.has(object)) continue;
      this.#weighed.add(object);
      this.#bytes += weightOf(object);
    }
  }

  /** Throws Unavailable, since the unit that finds no room is not the one at fault. */
  requireRoom(): void {
    if (this.#objects <= LIMITS.estateObjects && this.#bytes <= LIMITS.estateBytes) return;
    throw new Unavailable(
      `The estate's manifests come to over ${LIMITS.estateObjects} objects or ${megabytes(LIMITS.estateBytes)}.`,
      SPLIT_THE_ESTATE,
    );
  }
}
