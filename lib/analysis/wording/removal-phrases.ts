import { CONTROLLERS } from "@/lib/controllers/controllers";
import { KIND } from "@/lib/model/kinds";
import { countOf, say, type Message } from "@/lib/model/message";
import { kindKey, type Ref, type Source } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { chainOf, isDeparture, type Change, type Removal, type Sweep } from "../change/change";
import { DEFINITION_KINDS } from "../change/held-objects";
import { capitalised } from "./phrases";
import { writtenRef } from "./written-ref";

/** "Namespace shop and 2 more objects". */
export function refsPhrase([first, second, ...others]: readonly [Ref, ...Ref[]]): Message {
  if (!second) return say`${first}`;
  return say`${first} and ${others.length > 0 ? countOf(others.length + 1, "more object") : second}`;
}

export const actPhrase = ({ when }: Change) => (when === "teardown" ? "A teardown" : "This change");

/** A stand-in has no name that the user would know. */
export function removedPhrase({ ref, resource }: Removal): Message {
  if (!resource?.inferred) return say`${ref}`;
  return say`the ${resource.inferred.part === "crds" ? "CRDs" : ref.kind} in ${resource.unit.ref}`;
}

function stepOf(removal: Removal, { changed, when }: Change): Message {
  const { by, from } = removal.triggers[0].sweep;
  const what = removedPhrase(removal);
  if (by === "hand") return when === "teardown" ? say`${what} is deleted` : say`${what} has left the repository`;
  if (by === "holder") {
    const kind = from && kindKey(from.ref);
    const role =
      kind === KIND.namespace
        ? "that it is in"
        : kind && DEFINITION_KINDS.includes(kind)
          ? "of its kind"
          : "that owns it";
    return say`Kubernetes deletes ${what} with the ${from?.ref.kind ?? "object"} ${role}`;
  }
  if (!isDeparture(by)) return say`${by.replacedBy ?? ""} has ${what} deleted and made anew`;
  const words = CONTROLLERS[by.unit.controller].lifecycle.removalWords(by, what);
  const why = by.cause === "reinstall" ? changed.find(({ old }) => old === by.unit)?.reinstall?.why : undefined;
  return why ? say`${words}, because ${why}` : words;
}

/** How a deletion comes about, a sentence for each link. */
export function chainSentences(removal: Removal, change: Change): Message[] {
  return chainOf(removal).map((link) => {
    const step = say`${stepOf(link, change)}.`;
    return typeof link.triggers[0].sweep.by === "string" ? capitalised(step) : step;
  });
}

/** What the author did to set a sweep off: the object that is pruned or replaced, or the unit that is reinstalled. */
export function originOf(sweep: Sweep, removal?: Removal): { cause?: Ref; source?: Source } {
  const first = sweep.from ? chainOf(sweep.from)[0] : removal;
  const { by } = first?.triggers[0].sweep ?? sweep;
  if (isDeparture(by) && by.cause === "reinstall") return { cause: by.unit.ref, source: by.next?.source };
  const old = first?.resource?.source;
  // The line that held it is gone, so only its file is named.
  const source = first?.wanted?.source ?? (old && { ...old, line: undefined });
  return { cause: first && (first.resource ? writtenRef(first.resource) : first.ref), source };
}

/** The unit that applied an object, else the nearest one whose deletions lead to it. */
export function unitOf(removal: Removal): Unit | undefined {
  return chainOf(removal).findLast(({ resource }) => resource)?.resource?.unit;
}
