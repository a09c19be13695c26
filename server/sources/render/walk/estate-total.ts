import { byIdentity, memoize } from "@/lib/base/collections";
import { isFields } from "@/lib/model/kube";
import type { Manifest } from "@/lib/model/rendering";
import { LIMITS, megabytes, shareOf, SPLIT_THE_ESTATE } from "@/server/base/limits";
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

class Total {
  readonly #weighed = new Set<object>();
  objects = 0;
  bytes = 0;
  units = 0;

  add(manifests: readonly Manifest[]): void {
    this.objects += manifests.length;
    for (const { object } of manifests) {
      if (this.#weighed.has(object)) continue;
      this.#weighed.add(object);
      this.bytes += weightOf(object);
    }
  }
}

/** What the units of an estate, and of each tenant, come to so far. Each may keep to its own limits, and all be too much. */
export class EstateTotals {
  readonly #estate = new Total();
  readonly #ofShare = memoize<string, Total>(() => new Total());

  /** Throws Unavailable if this takes a tenant past its share. The estate's total is then left as it was. */
  add(manifests: readonly Manifest[], share?: string): void {
    if (share !== undefined) {
      this.#ofShare(share).add(manifests);
      this.#requireShare(share);
    }
    this.#estate.add(manifests);
  }

  #requireShare(share: string): void {
    const [objects, bytes] = [shareOf(LIMITS.estateObjects), shareOf(LIMITS.estateBytes)];
    const total = this.#ofShare(share);
    if (total.objects > objects || total.bytes > bytes)
      throw new Unavailable(
        `The manifests of ${share} come to over its share of ${objects} objects or ${megabytes(bytes)}.`,
      );
  }

  /** Throws Unavailable, since the unit that finds no room is not the one at fault. */
  requireRoom(share?: string): void {
    if (share !== undefined) this.#requireShare(share);
    if (this.#estate.objects <= LIMITS.estateObjects && this.#estate.bytes <= LIMITS.estateBytes) return;
    throw new Unavailable(
      `The estate's manifests come to over ${LIMITS.estateObjects} objects or ${megabytes(LIMITS.estateBytes)}.`,
      SPLIT_THE_ESTATE,
    );
  }

  /** Why `count` units cannot be added to the `known` ones. If they can, they are counted. */
  refuseUnits(count: number, known: number, share?: string): string | undefined {
    if (count === 0) return undefined;
    const total = share === undefined ? undefined : this.#ofShare(share);
    if (total && total.units + count > shareOf(LIMITS.units))
      return `The units of ${share} come to over its share of ${shareOf(LIMITS.units)}.`;
    if (known + count > LIMITS.units) return `The estate has more than ${LIMITS.units} units.`;
    if (total) total.units += count;
    return undefined;
  }
}
