/* Retries can turn a CRD that follows its users into a mere note, so the check alone would let such an edit through. */
import { byIdentity } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { kindKey } from "@/lib/model/ref";
import { type Resource, resourcesOf, type Unit } from "@/lib/model/unit";

interface Kinds {
  defined: ReadonlySet<string>;
  used: ReadonlySet<string>;
}

const union = (all: Kinds[]): Kinds => ({
  defined: new Set(all.flatMap(({ defined }) => [...defined])),
  used: new Set(all.flatMap(({ used }) => [...used])),
});

const kindsOfUnit = byIdentity((unit: Unit): Kinds => union(resourcesOf(unit).map(kindsOf)));

/** The kinds that a resource defines and uses, with those of the unit that it defines. */
const kindsOf = byIdentity(({ kind, ref, object, child }: Resource): Kinds => {
  const spec = { group: textAt(object, "spec", "group") ?? "", kind: textAt(object, "spec", "names", "kind") ?? "" };
  // The catalog's stand-in for the CRDs of an unread chart has no object, and is named `*.group`.
  const defined = kind === KIND.crd ? [object ? kindKey(spec) : ref.name] : [];
  const own = { defined: new Set(defined), used: new Set([kind, `*.${ref.group}`]) };
  return child ? union([own, kindsOfUnit(child)]) : own;
});

const serves = (first: Kinds, second: Kinds) => [...first.defined].some((kind) => second.used.has(kind));

const definersIn = byIdentity((unit: Unit) => resourcesOf(unit).filter((each) => kindsOf(each).defined.size > 0));

/** Whether moving a resource to `wave` of its phase takes a CRD past one of its users, or a user past its CRD. */
export function passesCrd(moved: Resource, wave: number): boolean {
  const from = moved.wave.wave;
  const isPassed = ({ wave: at }: Resource) =>
    at.phase === moved.wave.phase &&
    (wave > from ? at.wave >= from && at.wave < wave : at.wave <= from && at.wave > wave);
  const own = kindsOf(moved);
  if (wave < from)
    return definersIn(moved.unit).some((other) => other !== moved && isPassed(other) && serves(kindsOf(other), own));
  return (
    own.defined.size > 0 &&
    resourcesOf(moved.unit).some((other) => other !== moved && isPassed(other) && serves(own, kindsOf(other)))
  );
}

export function holdsCrdOf(holder: Unit, user: Unit): boolean {
  return serves(kindsOfUnit(holder), kindsOfUnit(user));
}
