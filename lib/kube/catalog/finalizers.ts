import { matchesGlob } from "@/lib/base/glob";
import { memoize } from "@/lib/base/collections";
import type { KubeObject } from "@/lib/model/kube";
import { parseKindKey, type KindKey } from "@/lib/model/ref";
import table from "./finalizers.json";
import { holds } from "./made-objects";

/** Who clears a finalizer, and which kinds get it. docs/catalog.md explains each field. */
export interface KnownFinalizer {
  names: string[];
  kinds?: string[];
  addedWhen?: Partial<Record<string, string>>;
  sometimes?: boolean;
  by: string;
  images?: string[];
  runsIn?: { kind: string; label: string };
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

const ofKind = memoize(finalizerOfKind);

const BY_FIELD = FINALIZERS.flatMap(({ addedWhen = {} }) => Object.entries(addedWhen));

/** The key of an annotation has dots of its own. */
function meets(condition: string, object: KubeObject): boolean {
  const [, key, value] = /^metadata\.annotations\.(.+)=(.*)$/.exec(condition) ?? [];
  return key ? object.metadata.annotations?.[key] === value : holds(condition, object);
}

/** The finalizer that an object will have got on a cluster, by its kind or by one of its fields. */
export function usualFinalizerOf(
  kind: KindKey,
  object: KubeObject | undefined,
): { name: string; sometimes?: boolean } | undefined {
  const { names: [pattern] = [], sometimes } = ofKind(kind) ?? {};
  const name =
    pattern?.replace("*", parseKindKey(kind).kind.toLowerCase()) ??
    BY_FIELD.find(([condition]) => object && meets(condition, object))?.[1];
  return name === undefined ? undefined : { name, sometimes };
}

/** What is known of a finalizer on an object. Where several controllers share one name, the kind tells which. */
export function finalizerNamed(name: string, kind: KindKey): KnownFinalizer | undefined {
  const named = FINALIZERS.filter(({ names }) => matchesAny(names, name));
  return named.length > 1 ? named.find(({ kinds }) => matchesAny(kinds, kind)) : named[0];
}
