import type { KubeObject } from "@/lib/model/kube";
import { groupFor, kindFor, object, objectsOf } from "./objects";
import type { Part, Plan, PlannedUnit, Role } from "./plan";

const SOURCE = { kind: "GitRepository", name: "deploy" };
/** Longer than any run, so that only a failure or a change starts a reconciliation. */
const LONG = "1h";
const LISTED_ROLES: readonly Role[] = ["operator", "wait-job", "workload"];

function healthChecks(plan: Plan, { name }: PlannedUnit): object[] {
  const listed = [
    ...plan.units.filter(({ parent }) => parent === name).map((child) => definition(plan, child)),
    ...plan.parts
      .filter(({ unit, role }) => unit === name && LISTED_ROLES.includes(role))
      .flatMap((part) => objectsOf(plan, part).slice(0, 1)),
  ];
  return listed.map(({ apiVersion, kind, metadata }) => ({ apiVersion, kind, ...metadata }));
}

function expressions(plan: Plan): object[] | undefined {
  const current = "has(status.conditions) && status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')";
  const entries = plan.apis
    .filter(({ checked }) => checked)
    .map(({ name }) => ({ apiVersion: `${groupFor(plan, name)}/v1`, kind: kindFor(name), current }));
  return entries.length > 0 ? entries : undefined;
}

function definition(plan: Plan, unit: PlannedUnit): KubeObject {
  const { name, waits } = unit;
  const common = { interval: LONG, timeout: LONG, healthCheckExprs: waits && expressions(plan) };
  if (unit.release) {
    const chart = { spec: { chart: `./${name}`, sourceRef: SOURCE } };
    const install = { disableWait: !waits, remediation: { retries: unit.retries } };
    return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, plan.id, { spec: { ...common, chart, install } });
  }
  const spec = {
    ...common,
    retryInterval: "6s",
    sourceRef: SOURCE,
    path: `./${name}`,
    prune: true,
    dependsOn: unit.dependsOn?.map((dependency) => ({ name: dependency })),
    wait: waits === "all" || undefined,
    healthChecks: waits === "listed" ? healthChecks(plan, unit) : undefined,
  };
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, plan.id, { spec });
}

function folderOf({ units }: Plan, { unit, role }: Part): string {
  const release = units.find(({ name }) => name === unit)?.release;
  return release ? `${unit}/${role === "crd" ? release : "templates"}` : unit;
}

export function fluxFiles(plan: Plan, url: string): [file: string, objects: object[]][] {
  const spec = { url, interval: LONG, ref: { branch: "main" } };
  return [
    ["bootstrap/source.yaml", [object("source.toolkit.fluxcd.io/v1", SOURCE.kind, SOURCE.name, plan.id, { spec })]],
    ...plan.units.map((unit): [string, object[]] => [
      `${unit.parent ?? "bootstrap"}/${unit.name}.yaml`,
      [definition(plan, unit)],
    ]),
    ...plan.units
      .filter(({ release }) => release)
      .map(({ name }): [string, object[]] => [`${name}/Chart.yaml`, [{ apiVersion: "v2", name, version: "1.0.0" }]]),
    ...plan.parts.map((part): [string, object[]] => [
      `${folderOf(plan, part)}/${part.api ?? "the"}-${part.role}.yaml`,
      objectsOf(plan, part),
    ]),
  ];
}
