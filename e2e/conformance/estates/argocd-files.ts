import type { KubeObject } from "@/lib/model/kube";
import { groupFor, kindFor, object, objectsOf } from "./objects";
import type { Part, Plan, PlannedUnit } from "./plan";

export const SETTINGS_FILE = "settings/argocd-cm.yaml";
export const APPLICATION_CHECK = "resource.customizations.health.argoproj.io_Application";
const SKIP_DRY_RUN = "SkipDryRunOnMissingResource=true";

const reportHealthIf = (test: string) => `local status = obj.status or {}
if status.health ~= nil and ${test} then
  return { status = status.health.status }
end
return { status = "Progressing" }
`;

const APPLICATION_SCRIPTS = {
  health: reportHealthIf("status.health.status ~= nil"),
  strict: reportHealthIf(
    'status.sync ~= nil and status.sync.status == "Synced" and obj.operation == nil\n' +
      '  and (status.operationState == nil or status.operationState.phase == "Succeeded")',
  ),
};

const READY_SCRIPT = `for _, condition in ipairs((obj.status or {}).conditions or {}) do
  if condition.type == "Ready" and condition.status == "True" then return { status = "Healthy" } end
end
return { status = "Progressing" }
`;

function annotated(target: KubeObject, { wave, hook, skipsDryRun }: Partial<Part>): KubeObject {
  const annotations = {
    ...(wave && { "argocd.argoproj.io/sync-wave": String(wave) }),
    ...(hook && { "argocd.argoproj.io/hook": hook }),
    ...(skipsDryRun && { "argocd.argoproj.io/sync-options": SKIP_DRY_RUN }),
  };
  return Object.keys(annotations).length > 0 ? { ...target, metadata: { ...target.metadata, annotations } } : target;
}

function application({ id }: Plan, unit: PlannedUnit, repoURL: string): KubeObject {
  const spec = {
    project: "default",
    source: { repoURL, targetRevision: "main", path: unit.name },
    destination: { server: "https://kubernetes.default.svc", namespace: id },
    syncPolicy: {
      automated: { prune: true },
      // Argo CD drops a limit of 0 from the Application, which would leave its parent OutOfSync for good.
      retry: { limit: unit.retries || undefined, backoff: { duration: "4s", factor: 2, maxDuration: "15s" } },
      syncOptions: unit.skipsDryRun ? [SKIP_DRY_RUN] : undefined,
    },
  };
  return annotated(object("argoproj.io/v1alpha1", "Application", `${id}-${unit.name}`, "argocd", { spec }), {
    wave: unit.wave,
  });
}

function settings(plan: Plan): KubeObject {
  const data: Record<string, string> = { "application.resourceTrackingMethod": "annotation" };
  if (plan.applicationCheck) data[APPLICATION_CHECK] = APPLICATION_SCRIPTS[plan.applicationCheck];
  for (const { name, checked } of plan.apis)
    if (checked) data[`resource.customizations.health.${groupFor(plan, name)}_${kindFor(name)}`] = READY_SCRIPT;
  return object("v1", "ConfigMap", "argocd-cm", "argocd", { data });
}

export function argoFiles(plan: Plan, url: string): [file: string, objects: object[]][] {
  return [
    [SETTINGS_FILE, [settings(plan)]],
    ...plan.units.map((unit): [string, object[]] => [
      `${unit.parent ?? "bootstrap"}/${unit.name}.yaml`,
      [application(plan, unit, url)],
    ]),
    ...plan.parts.map((part): [string, object[]] => [
      `${part.unit}/${part.api ?? "the"}-${part.role}.yaml`,
      objectsOf(plan, part).map((each, index) => annotated(each, index === 0 ? part : { wave: part.wave })),
    ]),
  ];
}
