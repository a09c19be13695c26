import { groupBy } from "@/lib/base/collections";
import { contentsOf } from "@/lib/kube/catalog/contents";
import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import { mention, say, type Message } from "@/lib/model/message";
import { clusterOf, kindKey, refKey, type Ref } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import { waitsForStartOf } from "../structure/starts-after";
import type { Structure } from "../structure/structure";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

/** A source that was not read, or that failed to build, may define any unit. Charts hardly ever do. */
function mayHideUnits({ ref, unread, failures }: Unit): boolean {
  if (ref.kind === "HelmRelease") return false;
  const hides = (part: UnreadPart) =>
    !part.dataOnly && !part.stale && !contentsOf(part) && (part.type !== "chart" || ref.kind === "ResourceSet");
  return failures.length > 0 || unread.some(hides);
}

/** Where a unit that this one depends on could be defined without Wavegate seeing it, as the end of a sentence. */
function unseenPlace(unit: Unit, hider: Unit | undefined, { rendering }: Estate): Message | undefined {
  if (hider) return say`the unread source of ${hider.ref}`;
  if (!rendering?.units.length) return say`a namespace that was not read`;
  if (rendering.failures.length + rendering.unread.length > 0) return say`a part of the root that could not be read`;
  const isAppliedFromOutside = lineageOf(unit)
    .slice(1)
    .every(({ source }) => !source);
  const isSourceElsewhere = resourcesOf(unit).length === 0 && unit.unread.some(({ type }) => type !== "chart");
  return isAppliedFromOutside && isSourceElsewhere
    ? say`whatever applies ${unit.ref}, which is not in what was read`
    : undefined;
}

function adviceFor(unit: Unit, wanted: Ref, namesakes: readonly Unit[]): Message {
  const elsewhere = namesakes.find(({ ref }) => ref.kind === wanted.kind);
  if (elsewhere)
    return say`Add namespace: ${mention(elsewhere.ref, elsewhere.ref.namespace ?? "")} to that dependsOn entry.`;
  const [other] = namesakes;
  const holder = (wanted.kind === "HelmRelease" ? unit : other)?.self?.unit;
  if (!other || !holder || unit.ref.kind === "ResourceSet")
    return say`Correct the name, or remove that dependsOn entry.`;
  return wanted.kind === "HelmRelease"
    ? say`Move that dependsOn entry to ${holder.ref}, which holds the HelmRelease.`
    : say`Name ${holder.ref}, which holds ${other.ref}, and give it wait: true.`;
}

function judgeStructure({ units }: Structure, estate: Estate): FindingDraft[] {
  const dangling = units.flatMap((unit) =>
    unit.dependsOn
      .filter(({ unit: found, isNameUnknown }) => !found && !isNameUnknown)
      .map(({ ref }) => [unit, ref] as const),
  );
  if (dangling.length === 0) return [];
  const live = new Live(estate.clusters, estate.now);
  const byName = groupBy(units, (unit) => unit.ref.name);
  const hiders = units.filter(mayHideUnits);

  return dangling.map(([unit, wanted]) => {
    const namesakes = (byName.get(wanted.name) ?? []).filter(
      (one) => one !== unit && one.controller === unit.controller && one.ref.cluster === wanted.cluster,
    );
    const otherKind = namesakes.find(({ ref }) => ref.kind !== wanted.kind);
    const isLive = live.get(unit.ref) !== undefined;
    const isAbsentNow = isLive && live.cluster(clusterOf(wanted)).knows(kindKey(wanted), wanted.namespace);
    const hider = hiders.find((one) => one.cluster === clusterOf(wanted) && !waitsForStartOf(one, unit));
    const place = isAbsentNow || otherKind ? undefined : unseenPlace(unit, hider, estate);
    const isUncertain = place !== undefined;
    const fault =
      otherKind && unit.ref.kind !== "ResourceSet" && !namesakes.some(({ ref }) => ref.kind === wanted.kind)
        ? say`but that is ${otherKind.ref}, and a ${wanted.kind} can depend only on its own kind`
        : say`but no ${wanted.kind} of that name ${isUncertain ? "was found" : "exists"} in ${mention(wanted, wanted.namespace ?? "any namespace")}`;
    return {
      when: isAbsentNow ? "now" : "rebuild",
      severity: isUncertain ? "note" : "error",
      unit,
      identity: refKey(wanted),
      cause: wanted,
      subjects: [unit.ref],
      uncertain: isUncertain,
      message: say`${unit.ref} depends on ${mention(wanted, wanted.name)}, ${fault}.`,
      detail: place ? say`It may be in ${place}.` : say`It stays in DependencyNotReady, and applies nothing.`,
      advice: adviceFor(unit, wanted, namesakes),
    };
  });
}

export const unknownDependency: Rule = {
  id: "unknown-dependency",
  traits: {
    title: "A dependsOn names no unit of its kind.",
    cardWords: { cause: "does not exist", subject: "depends on nothing" },
    lacks: "unit",
  },
  status: "unknown dependency",
  judgeStructure,
};
