import { textAt } from "@/lib/model/kube";
import { unitId } from "@/lib/model/ref";
import type { RenderedUnit, RenderFailure, UnreadPart } from "@/lib/model/rendering";

/** Something that Wavegate was not given, and that a failure may rest on. */
export interface Doubt {
  reason: string;
  hint: string;
}

export function asUnread({ message, source }: RenderFailure, name: string, { reason, hint }: Doubt): UnreadPart {
  return { type: "path", name, reason: `${reason} ${message}`, hint, source };
}

const takesValues = ({ definition: { object } }: RenderedUnit) =>
  object.kind === "HelmRelease" || JSON.stringify(object.spec ?? {}).includes('"helm":');

/** What a clusters generator makes rests on the names and labels of the real clusters. */
export function doubtAboutClusters({ definition: { object } }: RenderedUnit): Doubt | undefined {
  if (textAt(object, "kind") !== "ApplicationSet" || !JSON.stringify(object.spec ?? {}).includes('"clusters":'))
    return undefined;
  return {
    reason: "It was generated without the real clusters' names and labels.",
    hint: "List the clusters in wavegate.yaml, or connect to the cluster.",
  };
}

/**
 * Turns into unread parts the failures of units that were defined from incomplete input. A fault in a file that
 * takes no values from the definition stays a failure. `doubtAbout` is given each unit's parent, or none for a top.
 */
export function withDoubts(
  units: readonly RenderedUnit[],
  doubtAbout: (unit: RenderedUnit, parent?: RenderedUnit) => Doubt | undefined,
): RenderedUnit[] {
  const seen = new Map<string | undefined, { unit: RenderedUnit; doubt?: Doubt }>();
  return units.map((unit) => {
    const above = seen.get(unit.parent);
    const isTemplated = unit.definition.chart !== undefined || unit.definition.source?.generated;
    const doubt = (isTemplated ? above?.doubt : undefined) ?? doubtAbout(unit, above?.unit);
    seen.set(unitId(unit.ref), { unit, doubt });
    if (!doubt || unit.failures.length === 0) return unit;
    const doubted = unit.failures.filter(
      ({ source }) => takesValues(unit) || source?.file === unit.definition.source?.file,
    );
    return {
      ...unit,
      failures: unit.failures.filter((failure) => !doubted.includes(failure)),
      unread: [...unit.unread, ...doubted.map((failure) => asUnread(failure, unit.ref.name, doubt))],
    };
  });
}
