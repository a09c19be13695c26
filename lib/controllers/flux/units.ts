import { kindOfCrd } from "@/lib/kube/crd";
import type { Estate } from "@/lib/model/estate";
import { flagAt, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, unitId, type KindKey } from "@/lib/model/ref";
import { waveId, type Unit, type Wave } from "@/lib/model/unit";
import { scopesOf } from "@/lib/kube/scopes";
import { bringsNoApis, confine, confineUnread } from "../bounds";
import { defaultsToUnready, waitingOf, type Waiting } from "./checks";
import { contentsOf, type Contents, type Lookups, type Member } from "./contents";
import { definitionAt, definitionsOf, settingObjects } from "./definitions";
import type { Definition, FluxContext } from "./definitions";
import { depthsOf } from "./depth";
import { bootstrappedInputs, dependenciesOf, inputsOf, listedOutside, seeThroughReleases } from "./gates";
import { inertSettingsOf } from "./inert-settings";
import { configuresFlux, installationOf } from "./installation";
import { labelledObjects } from "./inventory";
import { releaseNamespaceOf } from "./release";
import { retryOf } from "./retry";
import { APPLY, applyPlace, CUSTOM_STAGE, depthLabel, INSTALL, releasePlaces, stepPlace, type Place } from "./stages";
import { boundsOf } from "./tenant-bounds";

interface Placed {
  member?: Member;
  place: Omit<Place, "rank" | "check"> & Partial<Place>;
}

interface Shared extends Pick<Lookups, "labelled"> {
  context: FluxContext;
  depths: ReadonlyMap<string, number>;
  bootstrapped: ReadonlySet<string>;
}

function placesOf(member: Member, definition: Definition, waiting: Waiting, { context, depths }: Shared): Place[] {
  if (definition.ref.kind === "HelmRelease") return releasePlaces(member, definition, waiting);
  if (itemsAt(definition.object, "spec", "steps").length > 0) return [stepPlace(member, definition, waiting, context)];
  const child = definitionAt(context, member.ref);
  return [applyPlace(member, depths.get(child?.id ?? "") ?? 0, waiting, context)];
}

function fillWaves(unit: Unit, placed: Placed[]): void {
  const order = (a: Placed, b: Placed) =>
    (a.place.stage === b.place.stage ? 0 : a.place.stage - b.place.stage) ||
    a.place.wave - b.place.wave ||
    (a.place.rank ?? 0) - (b.place.rank ?? 0);
  const steps = new Map<number, number>();
  const waves = new Map<string, Wave>();
  for (const { member, place } of placed.sort(order)) {
    const { stage, phase, wave: number, label, rank = 0, check, hook, skipsDryRun } = place;
    const step = steps.get(stage) ?? steps.size;
    const wave = waves.get(waveId(place)) ?? { phase, wave: number, label, step, resources: [] };
    steps.set(stage, step);
    waves.set(waveId(place), wave);
    if (!member || !check) continue;
    const { ref, version, object, source, chart, implicit } = member;
    const kind = kindKey(ref);
    wave.resources.push({
      ref,
      kind,
      version,
      object,
      source,
      chart,
      implicit,
      unit,
      wave,
      rank,
      check,
      hook,
      skipsDryRun,
    });
  }
  unit.waves.push(...waves.values());
}

function translate(definition: Definition, named: Contents, shared: Shared): Unit {
  const { context, bootstrapped, labelled } = shared;
  const { id, ref, object, source, destination, rendered, live } = definition;
  const isRelease = ref.kind === "HelmRelease";
  const bounds = boundsOf(definition, context, () => labelled(ref, destination));
  const { kept: members, leftOut } = confine(named.members, bounds, rendered?.leftOut);
  const contents = { ...named, members, unread: confineUnread(named.unread, bounds) };
  const namespace = isRelease ? releaseNamespaceOf(object, ref) : textAt(object, "spec", "targetNamespace");
  const declared = waitingOf(definition, context);
  const outside = listedOutside(definition, contents.members, declared.listed).filter(bounds.holds);
  const waiting = seeThroughReleases(declared, outside, context);
  const placed: Placed[] = contents.members.flatMap((member) =>
    placesOf(member, definition, waiting, shared).map((place) => ({ member, place })),
  );
  if (placed.some(({ place }) => place.label === depthLabel(place.wave)))
    for (const { place } of placed) if (place.label === APPLY.label) place.label = depthLabel(0);
  // The next stage does not wait for the custom one, though the unit's own health check does.
  const checkedLast = placed.flatMap(({ member, place }) => (member && place.phase === CUSTOM_STAGE ? member.ref : []));
  if (contents.unread.length > 0) placed.push({ place: isRelease ? INSTALL : { ...APPLY, stage: Infinity } });

  const unit: Unit = {
    id,
    ref,
    controller: "flux",
    definition: object,
    source,
    cluster: destination,
    namespace: namespace && bounds.reaches(namespace) ? namespace : undefined,
    leftOut,
    bringsNoApis: bringsNoApis(bounds, destination),
    contents: contents.contents,
    repository: {
      revision: rendered?.revision ?? textAt(live, "status", "lastAttemptedRevision"),
      newerRevision: rendered?.newerRevision,
      ...rendered?.origin,
    },
    waves: [],
    dryRun: isRelease ? "unit" : "step",
    outrunsOwnCrds: true,
    retry: retryOf(object, context.installation),
    automated: !flagAt(object, "spec", "suspend"),
    dependsOn: dependenciesOf(definition, context),
    inputs: inputsOf(definition, bootstrapped, context),
    waitsFor: [...outside, ...checkedLast].filter((entry) => waiting.check(entry).proves === "readiness"),
    unreadCheck: waiting.unseen,
    probedApis: rendered?.probedApis,
    inertSettings: inertSettingsOf(definition, contents, context),
    unread: contents.unread,
    failures: rendered?.failures ?? [],
  };
  fillWaves(unit, placed);
  return unit;
}

export function fluxUnits(estate: Estate): Unit[] {
  const definitions = definitionsOf(estate, estate.config.clusters);
  if (definitions.size === 0) return [];

  const unready = new Set<KindKey>();
  const carriers: KubeObject[] = [];
  for (const object of settingObjects(estate))
    if (configuresFlux(object)) carriers.push(object);
    else if (object.kind === "CustomResourceDefinition" && defaultsToUnready(object)) unready.add(kindOfCrd(object));
  const installation = installationOf(carriers);
  const context: FluxContext = { estate, definitions, installation, startsUnready: (kind) => unready.has(kind) };
  const lookups = { labelled: labelledObjects(estate.clusters), isClusterScoped: scopesOf(estate) };

  const read = [...definitions.values()].map((one) => [one, contentsOf(one, context, lookups)] as const);
  const children = new Set(
    read.flatMap(([{ id }, { members }]) => members.map(({ ref }) => unitId(ref)).filter((child) => child !== id)),
  );
  const roots = [...definitions.values()].filter(({ id, rendered }) =>
    rendered ? !rendered.parent : !children.has(id),
  );
  const shared = { ...lookups, context, depths: depthsOf(context), bootstrapped: bootstrappedInputs(roots) };
  return read.map(([definition, contents]) => translate(definition, contents, shared));
}
