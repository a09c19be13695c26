import fc from "fast-check";
import { estateOf as fluxEstate, kustomization, release } from "../builders/flux";
import { isClusterScoped } from "@/lib/kube/catalog/scope";
import { kindKeyOf } from "@/lib/model/ref";
import { app, estateOf } from "../builders/estates";
import * as m from "../builders/manifests";

const SPACE = "default";
const waitFor = (name, what) => m.script(name, `kubectl wait ${what} -n ${SPACE}`);
const inTeam = (object) => ({ ...object, metadata: { ...object.metadata, namespace: "team" } });

/** Things that need one another. Each part lands in a unit and a wave of its own choosing. */
const STORIES = {
  crd: [() => m.widgetCrd(), () => m.widget()],
  operator: [() => m.widgetCrd(), () => m.widgetOperator(SPACE), () => m.widget()],
  webhook: [() => [m.widgetCrd(), ...m.widgetOperator(SPACE)], () => m.widgetWebhook(SPACE), () => m.widget()],
  chart: [() => [m.widgetCrd(), ...m.widgetOperator(SPACE), m.widgetWebhook(SPACE)], () => m.widget()],
  olm: [() => m.subscription("cert-manager"), () => m.issuer()],
  waitingJob: [
    () => m.subscription("cert-manager"),
    () => waitFor("wait", "csv/cert-manager --for=jsonpath={.status.phase}=Succeeded"),
    () => m.issuer(),
  ],
  namespace: [() => m.namespace("team"), () => inTeam(m.configMap("settings"))],
  secret: [() => m.secret("db"), () => m.deployment("web", {}, m.usingSecret("db"))],
};

/** No two stories of a pair hold the same object. */
const PLOTS = ["crd", "operator", "webhook", "chart", "olm", "waitingJob", "namespace", "secret"]
  .map((story) => [story])
  .concat([
    ["chart", "secret"],
    ["olm", "namespace"],
    ["crd", "olm"],
    ["operator", "namespace"],
  ]);

const small = (count) => fc.noBias(fc.nat(count - 1));
const place = fc.record({
  unit: small(4),
  wave: small(3),
  skipsDryRun: fc.boolean(),
  hook: small(8).map((n) => n === 0),
});
const unit = fc.record({
  parent: small(4),
  wave: small(3),
  wait: fc.boolean(),
  dependsOn: fc.option(small(4), { freq: 3, nil: undefined }),
  isRelease: small(4).map((n) => n === 0),
});

export const designs = (controller = fc.constantFrom("argocd", "flux")) =>
  fc.record({
    controller,
    version: fc.constantFrom("3.3", "3.5"),
    applicationCheck: fc.constantFrom(undefined, "health", "applied", "readiness", "readiness"),
    checksWidgets: fc.boolean(),
    plot: fc.noBias(fc.constantFrom(...PLOTS)),
    units: fc.array(unit, { minLength: 1, maxLength: 4, size: "max" }),
    places: fc.array(place, { minLength: 5, maxLength: 5 }),
  });

/** The units of a design. The first is the root, and a parent comes before its children. */
export function unitsOf(design, names = ["root", "one", "two", "three"]) {
  const count = design.units.length;
  const units = design.units.map(({ parent, dependsOn, isRelease, ...rest }, index) => ({
    ...rest,
    name: names[index],
    parent: index === 0 ? undefined : parent % index,
    dependsOn: dependsOn === undefined || dependsOn % count === index ? undefined : dependsOn % count,
    isRelease: isRelease && index > 0,
    objects: [],
  }));
  design.plot
    .flatMap((story) => STORIES[story])
    .forEach((part, index) => {
      const { unit: holder, wave, skipsDryRun, hook } = design.places[index];
      for (let object of [part()].flat()) {
        const namespace = isClusterScoped(kindKeyOf(object)) ? undefined : (object.metadata.namespace ?? SPACE);
        object = { ...object, metadata: { ...object.metadata, namespace } };
        if (design.controller === "argocd") {
          object = m.inWave(wave, skipsDryRun ? m.skippingDryRun(object) : object);
          if (hook && object.kind === "Job") object = m.asHook("Sync", object);
        }
        units[holder % count].objects.push(object);
      }
    });
  return units;
}

function argoEstate(design, units, arrange) {
  const build = (index) => {
    const { name, wave, objects } = units[index];
    const children = units.flatMap(({ parent }, other) => (parent === index ? [build(other)] : []));
    return app(name, arrange([...objects, ...children]), { wave, destination: { namespace: SPACE } });
  };
  const checks = {
    ...(design.applicationCheck && { "argoproj.io/Application": { proves: design.applicationCheck } }),
    ...(design.checksWidgets && { [`${m.WIDGETS}/Widget`]: { proves: "readiness" } }),
  };
  return estateOf(build(0), { version: design.version, checks });
}

function fluxUnits(units, arrange) {
  const definitions = units.map(({ name, wait, dependsOn, isRelease }, index) => {
    const other = index > 0 && units[dependsOn];
    const depends = other && other.isRelease === isRelease && { dependsOn: [{ name: other.name }] };
    return isRelease
      ? release(`flux-system/${name}`, { install: { disableWait: !wait }, ...depends })
      : kustomization(name, { wait, ...depends });
  });
  const contents = units.map(({ name, objects }, index) => [
    ...objects,
    // A HelmRelease with nothing in it would count as unread.
    { ...m.configMap(name), metadata: { name, namespace: SPACE } },
    ...definitions.filter((_, other) => units[other].parent === index),
  ]);
  return fluxEstate(arrange(definitions.map((definition, index) => [definition, ...arrange(contents[index])])));
}

/** `arrange` gives the order in which files are read. */
export function estateFrom(design, { names = undefined, arrange = (items) => items } = {}) {
  const units = unitsOf(design, names);
  return design.controller === "argocd" ? argoEstate(design, units, arrange) : fluxUnits(units, arrange);
}
