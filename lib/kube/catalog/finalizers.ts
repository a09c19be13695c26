import { matchesGlob } from "@/lib/base/glob";
import type { KindKey } from "@/lib/model/ref";
import table from "./finalizers.json";

/** Who clears a finalizer, and which kinds get it. docs/catalog.md explains each field. */
export interface KnownFinalizer {
  names: string[];
  kinds?: string[];
  sometimes?: boolean;
  by: string;
  images?: string[];
  leaves?: string;
  waitsUntil?: string;
}

export const FINALIZERS: readonly KnownFinalizer[] = table;

const matchesAny = (globs: readonly string[] = [], text: string) =>
  globs.some((glob) => matchesGlob(glob, text, "gobwas"));

/** The finalizer that an operator adds to objects of a kind, though no manifest shows it. */
export function finalizerOfKind(kind: KindKey): KnownFinalizer | undefined {
  return FINALIZERS.find(({ kinds }) => matchesAny(kinds, kind));
}

/** What is known of a finalizer on an object. Where several controllers share one name, the kind tells which. */
export function finalizerNamed(name: string, kind: KindKey): KnownFinalizer | undefined {
  const named = FINALIZERS.filter(({ names }) => matchesAny(names, name));
  return named.length > 1 ? named.find(({ kinds }) => matchesAny(kinds, kind)) : named[0];
}
