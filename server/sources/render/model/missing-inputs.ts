import { textAt } from "@/lib/model/kube";
import { unitId } from "@/lib/model/ref";
import type { RenderedUnit, RenderFailure, UnreadPart } from "@/lib/model/rendering";

/** Something that Wavegate was not given, and that a failure may rest on. */
export interface MissingInput {
  reason: string;
  hint: string;
}

export function asUnread({ message, source }: RenderFailure, name: string, { reason, hint }: MissingInput): UnreadPart {
  return { type: "path", name, reason: `${reason} ${message}`, hint, source };
}

const takesValues = ({ definition: { object } }: RenderedUnit) =>
  object.kind === "HelmRelease" || JSON.stringify(object.spec ?? {}).includes('"helm":');

/** What a clusters generator makes rests on the names and labels of the real clusters. */
export function missingClusters({ definition: { object } }: RenderedUnit): MissingInput | undefined {
  if (textAt(object, "kind") !== "ApplicationSet" || !JSON.stringify(object.spec ?? {}).includes('"clusters":'))
    return undefined;
  return {
    reason: "It was generated without the real clusters' names and labels.",
    hint: "List the clusters in wavegate.yaml, or connect to the cluster.",
  };
}

/**
 * Turns into unread parts the failures of units that were defined from incomplete input. A fault in a file that
 * takes no values from the definition stays a failure. `missingInputOf` is given each unit's parent, or none for a top.
 */
export function excuseFailures(
  units: readonly RenderedUnit[],
  missingInputOf: (unit: RenderedUnit, parent?: RenderedUnit) => MissingInput | undefined,
): RenderedUnit[] {
  const seen = new Map<string | undefined, { unit: RenderedUnit; missing?: MissingInput }>();
  return units.map((unit) => {
    const above = seen.get(unit.parent);
    const isTemplated = unit.definition.chart !== undefined || unit.definition.source?.generated;
    const missing = (isTemplated ? above?.missing : undefined) ?? missingInputOf(unit, above?.unit);
    seen.set(unitId(unit.ref), { unit, missing });
    if (!missing || unit.failures.length === 0) return unit;
    const excused = unit.failures.filter(
      ({ source }) => takesValues(unit) || source?.file === unit.definition.source?.file,
    );
    return {
      ...unit,
      failures: unit.failures.filter((failure) => !excused.includes(failure)),
      unread: [...unit.unread, ...excused.map((failure) => asUnread(failure, unit.ref.name, missing))],
    };
  });
}
