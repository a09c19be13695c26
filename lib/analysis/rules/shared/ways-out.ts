import { resemblesGroup } from "@/lib/analysis/needs/lookalikes";
import { API_NEEDS, type Need } from "@/lib/analysis/needs/need";
import { selfOf } from "@/lib/analysis/needs/unit-needs";
import type { Cycle } from "@/lib/analysis/order/deadlocks";
import { declaredOrder } from "@/lib/analysis/order/declared-order";
import { isOpaque, mayHoldCrds, unidentifiedParts } from "@/lib/analysis/order/unread-units";
import type { Structure } from "@/lib/analysis/structure/structure";
import { byIdentity, groupBy } from "@/lib/base/collections";
import type { BootstrapSign, BootstrapSupply } from "@/lib/model/bootstrap";
import type { Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import { mention, say, type Message } from "@/lib/model/message";
import { providerEntry } from "@/lib/model/provider-entry";
import type { Ref } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";

/** Something that Wavegate did not see, and that may break a circle. */
export interface WayOut {
  /** What may break the circle, as a sentence. */
  doubt: Message;
  /** How to find out, as a sentence. */
  settle: Message;
  supply?: BootstrapSupply;
  /** The unread unit's name suggests that it brings the CRD, and nothing speaks against that. */
  isLikely?: boolean;
}

const signsByName = byIdentity((signs: readonly BootstrapSign[]) => groupBy(signs, ({ name }) => name));

function signsNamed(name: string | undefined, { rendering }: Estate): readonly BootstrapSign[] {
  return (name && rendering?.bootstrapSigns && signsByName(rendering.bootstrapSigns).get(name)) || [];
}

/** The place outside every unit that holds an object, or that names it beside its kind. */
function signOfObject({ kind, namespace, name }: Ref, estate: Estate): BootstrapSign | undefined {
  const isInNamespace = (sign: BootstrapSign) => !sign.namespace || !namespace || sign.namespace === namespace;
  return signsNamed(name, estate).find((sign) => sign.kind === kind && isInNamespace(sign));
}

/** A script that applies the provider's own file or folder, ahead of the unit that takes it over. */
function signOfFile({ source }: Resource, estate: Estate): BootstrapSign | undefined {
  const file = source?.repository ? undefined : source?.file;
  return [file, file?.replace(/\/[^/]*$/, "")].flatMap((path) => signsNamed(path, estate)).find(({ kind }) => !kind);
}

/** A CRD of the group, or a script that installs something under the operator's name. */
function signOfApi({ ref, unit }: Resource, provider: Resource, { operators }: Structure, estate: Estate) {
  const release = provider.chart && provider.unit !== unit ? provider.unit.ref.name : undefined;
  return [ref.group, provider.inferred?.operator, operators.get(provider)?.name, provider.chart, release]
    .flatMap((name) => signsNamed(name, estate))
    .find(({ kind }) => !kind);
}

function supplyOf(need: Need, structure: Structure, estate: Estate): BootstrapSupply | undefined {
  const { type, consumer, wanted, offers } = need;
  const isForApi = API_NEEDS.includes(type) && consumer.kind !== KIND.claim;
  if (!isForApi && (!wanted || type === "wait")) return undefined;
  for (const { resource } of offers) {
    const named = wanted
      ? (signOfObject(wanted, estate) ?? signOfObject(resource.ref, estate))
      : signOfApi(consumer, resource, structure, estate);
    const source = (named ?? signOfFile(resource, estate))?.source;
    if (source) return wanted ? { object: wanted, source } : { apiGroup: consumer.ref.group, source };
  }
  return undefined;
}

/** A bootstrap step that seems to supply some link of the circle. Any link will do, since the rest then follows. */
export function bootstrapWayOut(cycle: Cycle, structure: Structure, estate: Estate): WayOut | undefined {
  if (!estate.rendering?.bootstrapSigns?.length) return undefined;
  for (const need of new Set([...cycle.links, ...cycle.path().flatMap((step) => step.need ?? [])])) {
    const supply = supplyOf(need, structure, estate);
    if (!supply) continue;
    const about = need.wanted ?? need.consumer.ref;
    const { file, line } = supply.source;
    const thing = "object" in supply ? say`${about}` : say`the API ${mention(about, supply.apiGroup)}`;
    return {
      supply,
      doubt: say`But ${mention(about, line ? `${file}:${line}` : file)} suggests that a bootstrap step supplies ${thing} first.`,
      settle: say`If it does, put providers: [${mention(about, providerEntry(supply))}] in wavegate.yaml.`,
    };
  }
  return undefined;
}

const opaqueUnitsOf = byIdentity(({ units }: Structure) =>
  groupBy(
    units.filter((unit) => isOpaque(unit) && !unit.bringsNoApis),
    ({ cluster }) => cluster,
  ),
);

/** An unread unit that may bring the CRD. It must deploy to the same cluster, and be able to go first. */
export function unreadWayOut({ type, consumer }: Need, cycle: Cycle, structure: Structure): WayOut | undefined {
  if (type !== "crd") return undefined;
  const isNamedForIt = (unit: Unit) =>
    mayHoldCrds(unit) || unidentifiedParts(unit).some(({ name }) => resemblesGroup(name, consumer.ref.group));
  const isFolder = (unit: Unit) => unidentifiedParts(unit).some((part) => part.type !== "chart");
  const candidates = (opaqueUnitsOf(structure).get(consumer.unit.cluster) ?? [])
    .filter((unit) => (isNamedForIt(unit) || isFolder(unit)) && !cycle.holdsUp(unit))
    .map((unit) => ({ unit, isFirst: declaredOrder(selfOf(unit), consumer)?.providerFirst }));
  const likely = candidates.find(({ unit, isFirst }) => isNamedForIt(unit) && isFirst !== false);
  const found = likely ?? candidates.find(({ unit, isFirst }) => isNamedForIt(unit) || isFirst);
  return (
    found && {
      isLikely: found === likely,
      doubt: say`But ${found.unit.ref}, which could not be read, may bring the CRD first.`,
      settle: say`Let Wavegate read ${found.unit.ref} to settle this.`,
    }
  );
}

/** The parts of a finding about a circle, given what may break it. */
export function withWayOut(wayOut: WayOut | undefined, detail: Message, advice: Message = []) {
  if (!wayOut) return { detail, advice };
  const { doubt, settle, supply } = wayOut;
  return { detail: say`${detail} ${doubt}`, advice: say`${settle} Otherwise: ${advice}`, mayBeSupplied: supply };
}
