import { addTo, groupBy, once, uniqueBy } from "@/lib/base/collections";
import { isSameData } from "@/lib/base/same-data";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";
import type { KubeObject } from "@/lib/model/kube";
import { countOf, say } from "@/lib/model/message";
import { locationOf } from "@/lib/model/names";
import { kindKeyOf, refKey, unitId } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { Change } from "../change/change";
import type { Structure } from "../structure/structure";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

type Units = Pick<Structure, "translations" | "byId">;

/** A name with a variable in it may be another name in each unit. */
const isWritten = ({ source, object, hook, ref }: Resource) =>
  source && object?.metadata.name && !hook && !`${ref.namespace}${ref.name}`.includes("${");

const withoutNamespace = (object: KubeObject | undefined) => ({
  ...object,
  metadata: { ...object?.metadata, namespace: undefined },
});

/** The resources that have a namesake of their kind in their namespace. Few do, so no key is made for the others. */
function namesakesIn(units: Iterable<Unit>): Resource[][] {
  const byNamespace = new Map<string | undefined, Resource[]>();
  for (const { waves } of units)
    for (const { resources } of waves)
      for (const resource of resources) addTo(byNamespace, resource.ref.namespace, resource);
  return [...byNamespace.values()]
    .filter((neighbours) => neighbours.some(({ unit }) => unit !== neighbours[0]?.unit))
    .flatMap((neighbours) => [...groupBy(neighbours, ({ ref }) => ref.name).values()])
    .filter((named) => named.some(({ unit }) => unit !== named[0].unit))
    .flatMap((named) => [...groupBy(named.filter(isWritten), ({ ref }) => refKey(ref)).values()]);
}

function fights({ translations, byId }: Units): FindingDraft[] {
  // A kept unit may hold older manifests than its translation, and here every field counts.
  const contested = namesakesIn(translations.values()).flatMap((namesakes) => {
    const writers = uniqueBy(
      namesakes.filter((one) => !CONTROLLERS[one.unit.controller].lifecycle.applying(one).updates),
      ({ unit }) => unit.id,
    );
    const [first] = writers;
    const rival = writers.find(({ object }) => !isSameData(withoutNamespace(object), withoutNamespace(first?.object)));
    return first && rival ? { first, rival, writers } : [];
  });
  return [...groupBy(contested, ({ first, rival }) => `${first.unit.id} ${rival.unit.id}`).values()].map((group) => {
    const [{ first, rival, writers }, ...others] = group;
    const more = others.length > 0 ? ` and ${countOf(others.length, "more object")}` : "";
    return {
      when: "rebuild",
      severity: "warning",
      reason: "two-units",
      unit: byId.get(first.unit.id),
      identity: rival.unit.id,
      cause: rival.unit.ref,
      subjects: group.map((one) => one.first.ref),
      source: first.source,
      alsoAbout: writers.flatMap(({ unit }) => byId.get(unit.id) ?? []),
      message: say`${first.unit.ref} and ${rival.unit.ref} both apply ${first.ref}${more}, with different contents.`,
      detail: say`Each sync overwrites what the other wrote, and either may prune it.${rival.source ? ` The other manifest is at ${locationOf(rival.source)}.` : ""}`,
      advice: say`Give it one owner: take it out of one of them, or move it to a unit of its own. Protect it from pruning first.`,
    };
  });
}

function repeats(rendered: RenderedUnit, unit: Unit | undefined): FindingDraft[] {
  if (!unit || unit.assumed) return [];
  const keyOf = ({ object }: RenderedUnit["manifests"][number]) =>
    `${kindKeyOf(object)} ${object.metadata.namespace || unit.namespace}`;
  const repeated = [...groupBy(rendered.manifests, ({ object }) => object.metadata.name)]
    .filter(([name, named]) => name && named.length > 1)
    .flatMap(([, named]) =>
      new Set(named.map(({ object }) => object.kind)).size < named.length ? [...groupBy(named, keyOf).values()] : [],
    )
    .flatMap((copies) => {
      const resource =
        copies.length > 1
          ? resourcesOf(unit).find(
              (one) =>
                copies.some(({ source }) => source && isSameData(source, one.source)) &&
                one.ref.name === copies[0].object.metadata.name &&
                one.ref.kind === copies[0].object.kind,
            )
          : undefined;
      return resource && isWritten(resource) ? { resource, other: copies[0].source } : [];
    });
  const [first, ...others] = repeated;
  if (!first) return [];
  const more = others.length > 0 ? ` and ${countOf(others.length, "more object")}` : "";
  return [
    {
      when: "rebuild",
      severity: "warning",
      reason: "twice-in-one-unit",
      unit,
      subjects: repeated.map(({ resource }) => resource),
      message: say`${unit.ref} holds ${first.resource.ref}${more} twice.`,
      detail: say`Only one of the manifests takes effect.${first.other ? ` The first is at ${locationOf(first.other)}.` : ""}`,
      advice: say`Remove one of them, or give it another name.`,
    },
  ];
}

function judgeStructure(structure: Units, { rendering }: Estate): FindingDraft[] {
  const twice = (rendering?.units ?? []).flatMap((rendered) =>
    repeats(rendered, structure.byId.get(unitId(rendered.ref))),
  );
  return [...fights(structure), ...twice];
}

const keysOf = ({ reason, subjects }: FindingDraft) =>
  subjects.map((subject) => `${reason} ${refKey("ref" in subject ? subject.ref : subject)}`);

/** A fight is new if its object is, whatever the units are called and whatever else they fought over before. */
function judgeChange({ before, after }: Change): FindingDraft[] {
  const known = once(() => new Set(judgeStructure(before, before.estate).flatMap(keysOf)));
  return judgeStructure(after, after.estate).filter((draft) => keysOf(draft).some((key) => !known().has(key)));
}

export const sharedResource: Rule = {
  id: "shared-resource",
  traits: {
    title: "Two units apply one object with different contents, or one unit holds it twice.",
    cardWords: { cause: "applies it too", subject: "has two owners" },
  },
  status: "shares an object",
  judgeStructure,
  judgeChange,
};
