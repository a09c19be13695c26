import { groupBy } from "@/lib/base/collections";
import { refKey } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { Change } from "../change/change";
import type { FindingDraft } from "./shared/finding-draft";
import { manifestRefusalOf, type Refusal } from "./shared/manifest-refusals";
import type { Rule } from "./shared/rule";
import { undeclaredOnRebuild } from "./shared/undeclared-fields";
import { immutableField, movedSeal, schemaRefusals, storedVersionRemoved } from "./shared/update-refusals";

type Refused = [Resource, Refusal];

/** One setting of a unit cures all of these at once. */
const CURED_PER_UNIT = ["too-large", "not-decrypted"];

function identityOf([{ ref }, { reason = "", cause }]: Refused): string {
  return CURED_PER_UNIT.includes(reason) ? reason : refKey(cause ?? ref);
}

function draftsOf(refused: readonly Refused[]): FindingDraft[] {
  const groups = groupBy(refused, (one) => `${one[0].unit.id} ${one[1].reason} ${identityOf(one)}`);
  return [...groups.values()].map((group) => {
    const lead = group.find(([, { uncertain }]) => !uncertain) ?? group[0];
    const [resource, refusal] = lead;
    return {
      cause: resource.ref,
      culprit: resource,
      ...refusal,
      when: "rebuild",
      severity: refusal.uncertain ? "warning" : "error",
      unit: resource.unit,
      identity: identityOf(lead),
      subjects: [...new Set([resource, ...group.map(([other]) => other)])],
    };
  });
}

function judgeUnitStructure(unit: Unit): FindingDraft[] {
  const refused: Refused[] = [];
  for (const resource of resourcesOf(unit)) {
    const refusal = manifestRefusalOf(resource);
    if (refusal) refused.push([resource, refusal]);
  }
  return draftsOf(refused);
}

/** A unit's new definition can have a manifest refused that has not changed. */
function newlyRefused({ before, after }: Change): Refused[] {
  return after.units
    .filter(({ id }) => before.translations.get(id) !== after.translations.get(id))
    .flatMap(resourcesOf)
    .flatMap((resource): Refused[] => {
      const refusal = manifestRefusalOf(resource);
      const wasRefused = () =>
        before.holding(resource.ref).some((old) => manifestRefusalOf(old)?.reason === refusal?.reason);
      return refusal && !wasRefused() ? [[resource, refusal]] : [];
    });
}

function judgeChange(change: Change): FindingDraft[] {
  const ofEdits = [...change.edits.values()].flatMap((edit): Refused[] => {
    const refusal = immutableField(edit) ?? storedVersionRemoved(edit, change) ?? movedSeal(edit, change);
    return refusal ? [[edit.resource, refusal]] : [];
  });
  return draftsOf([...ofEdits, ...newlyRefused(change), ...schemaRefusals(change)]);
}

export const applyRefused: Rule = {
  id: "apply-refused",
  traits: {
    title: "The API server or the controller will refuse an object.",
    harm: { comesOf: "apply", error: "refused", warning: "may be refused" },
    cardWords: { cause: "is refused", subject: "is refused" },
    lacks: "admission",
    fixes: ["setting"],
  },
  status: "an apply is refused",
  judgeStructure: (structure) => draftsOf(undeclaredOnRebuild(structure)),
  judgeUnitStructure,
  judgeChange,
  // On a live cluster, the refusal is the cause of a sync that is stuck.
  isToldBy: (own, { finding: { cause, severity } }) =>
    severity === "error" && cause !== undefined && own.finding.subjects.some((ref) => refKey(ref) === refKey(cause)),
};
