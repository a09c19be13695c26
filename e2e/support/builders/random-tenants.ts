/**
 * Generated companies: a platform with an operator, and two tenants, each with a project, a namespace and a
 * repository. Their units may name what is the other's. Each company has three moments.
 */
import fc from "fast-check";
import { dump } from "js-yaml";
import { synced } from "@/server/features/demo/objects/application";
import { applied, refused, KUSTOMIZE_API, SOURCE_API } from "@/server/features/demo/objects/flux";
import { condition, crd, namespace, object, operatorAccount, warning } from "@/server/features/demo/objects/object";
import { deployment, endpointSlice, pod, service, validatingWebhook } from "@/server/features/demo/objects/workloads";

const START = Date.parse("2026-03-02T12:00:00Z");
export const MOMENTS = [0, 2000, 4000].map((offset) => START + offset);
export const urlOf = (owner) => `https://git.example.com/${owner}.git`;

const at = START - 1_200_000;
const ARGO = "argoproj.io/v1alpha1";
const SERVER = "https://kubernetes.default.svc";
const each = (item) => fc.tuple(item, item, item);
const NEIGHBOUR = { shop: "bank", bank: "shop" };
/** The bank's are words of Wavegate's own sentences. */
const NAMES = { shop: ["cart", "till", "shop-3"], bank: ["ready", "wave", "dry-run", "bank-4"] };
/** A name that each tenant has in turn. */
const HANDED_OVER = "kiosk";

const TRESPASSES = ["none", "none", "workload", "unit", "source", "destination", "project", "settings"];

const unitPlan = fc.record({
  way: fc.constantFrom("root", "set", "own-namespace", "flux"),
  states: each(fc.constantFrom("ready", "ready", "down", "refused", "failed", "absent")),
  source: fc.constantFrom("read", "read", "read", "broken", "unreachable"),
  needs: fc.subarray(["widget", "gadget", "late-config"]),
  trespass: fc.constantFrom(...TRESPASSES),
});

export const tenantPlan = (tenant) =>
  fc.record({
    names: fc.shuffledSubarray(NAMES[tenant], { minLength: 3, maxLength: 3 }),
    units: fc.array(unitPlan, { minLength: tenant === "shop" ? 2 : 0, maxLength: 3, size: "max" }),
    breaksSet: each(fc.boolean()),
  });

export const platformPlan = fc.record({
  isOperatorUp: each(fc.boolean()),
  operatorProject: fc.constantFrom("platform", "shop-operators"),
  hasWorkingFolder: fc.boolean(),
  readsProjects: fc.constantFrom(true, true, true, false),
  /** Who has the name that is handed over, at each moment. */
  kiosk: fc.constantFrom(["bank", "shop", "shop"], ["shop", "bank", "bank"], ["bank", "bank", "shop"]),
});

function written(live, wave = 0) {
  const { apiVersion, kind, metadata, ...content } = live;
  const annotations = { "argocd.argoproj.io/sync-wave": `${wave}` };
  const meta = { name: metadata.name, namespace: metadata.namespace, annotations };
  const whole = { apiVersion, kind, metadata: meta, ...content, status: undefined, operation: undefined };
  return dump(JSON.parse(JSON.stringify(whole)));
}

const yaml = (waves) => waves.flatMap(([wave, all]) => all.map((one) => written(one, wave))).join("---\n");

function workload(name, space, isReady, podSpec = undefined) {
  const identity = { name, namespace: space, at, readyAt: isReady ? at + 9000 : undefined, podSpec };
  const itsPod = pod(identity, "CrashLoopBackOff", "back-off restarting failed container");
  const events = isReady ? [] : [warning(itsPod, "BackOff", `${name} is not ready for the next wave`, at)];
  return { identity, wanted: deployment(identity), made: [itsPod, ...events] };
}

function application(sync, project, owner, space = "argocd", metadata = {}) {
  const [app, ...rest] = synced({ path: sync.name, startedAt: at, ...sync });
  const source = { ...app.spec.source, repoURL: urlOf(owner) };
  app.status.operationState.syncResult.source = source;
  const identity = { ...app.metadata, namespace: space, uid: `${project}-${sync.name}`, ...metadata };
  return [{ ...app, metadata: identity, spec: { ...app.spec, project, source } }, ...rest];
}

function fluxUnit(name, space, spec, status = undefined) {
  const common = { serviceAccountName: space, path: name, sourceRef: { kind: "GitRepository", name: space } };
  return object(
    KUSTOMIZE_API,
    "Kustomization",
    { name, namespace: space, at },
    { spec: { ...common, ...spec }, status },
  );
}

/** Written in Git and never applied, since no controller would. */
function trespassesOf({ trespass }, tenant) {
  const other = NEIGHBOUR[tenant];
  const theirs = (make) => NAMES[other].map(make);
  const check = { "resource.customizations.health.apps_Deployment": 'return { status = "Healthy" }' };
  return (
    {
      workload: theirs((name) => workload(name, other, true).wanted),
      unit: [
        ...theirs((name) => application({ name, namespace: tenant, waves: [] }, tenant, tenant)[0]),
        ...theirs((name) => fluxUnit(name, other, {})),
      ],
      settings: [
        crd("example.com/v1", "Widget", "widgets", at, "Cluster"),
        crd("gadgets.example.org/v1", "Gadget", "gadgets", at, "Cluster"),
        object("v1", "ConfigMap", { name: "argocd-cm", namespace: "argocd", at }, { data: check }),
        object(SOURCE_API, "GitRepository", { name: other, namespace: other, at }, { spec: { url: urlOf(tenant) } }),
      ],
    }[trespass] ?? []
  );
}

function unitOf(tenant, name, plan, moment, refusal) {
  const { way, source, needs, trespass } = plan;
  const [state, other] = [plan.states[moment], NEIGHBOUR[tenant]];
  const envFrom = needs.includes("late-config") ? [{ configMapRef: { name } }] : undefined;
  const web = workload(name, tenant, state !== "down", { containers: [{ name, image: "example.com/a:1", envFrom }] });
  const identity = { name, namespace: tenant, at };
  const later = [
    object("v1", "ConfigMap", identity),
    ...(needs.includes("widget") ? [object("example.com/v1", "Widget", identity, { spec: {} })] : []),
    ...(needs.includes("gadget") ? [object("gadgets.example.org/v1", "Gadget", identity, { spec: {} })] : []),
  ];
  const waves = [
    [0, [web.wanted]],
    [1, later],
  ];
  const text = source === "broken" ? "a: [" : yaml([...waves, [1, trespassesOf(plan, tenant)]]);
  const isLost = source === "unreachable";
  const owner = trespass === "source" ? other : isLost ? `${tenant}-lost` : tenant;
  // A trespasser asks for a folder that the other may have.
  const path = trespass === "source" ? NAMES[other][0] : name;
  const isStopped = state === "refused" || state === "failed";
  const error = needs.includes("widget") ? refusal : `ConfigMap "${name}" is invalid`;
  const destination = trespass === "destination" ? other : tenant;

  if (way === "flux") {
    const all = [web.wanted, ...later];
    const sourceRef = { kind: "GitRepository", name: owner, namespace: trespass === "source" ? other : undefined };
    const healthChecks =
      trespass === "workload" ? NAMES[other].map((one) => ({ kind: "Deployment", name: one, namespace: other })) : [];
    const spec = { path, sourceRef, healthChecks, targetNamespace: trespass === "destination" ? other : undefined };
    const denied = { conditions: [condition("Ready", false, "AccessDenied", at, "It may not be used.")] };
    const isDenied = trespass === "source" || trespass === "destination";
    const status = isDenied ? denied : isStopped ? refused(error, at) : applied(at, all);
    const objects = [fluxUnit(name, tenant, spec, status), ...(isDenied || isStopped ? [] : [...all, ...web.made])];
    return { way, file: [`${name}/all.yaml`, text], objects: state === "absent" ? [] : objects };
  }
  const halt = isStopped ? { wave: 1, refusal: error, refusedAt: START - 5000, retryAt: START + 20_000 } : undefined;
  const sync = { name, path, namespace: destination, waves, halt, retryCount: halt && 2 };
  const project = trespass === "project" && way === "own-namespace" ? other : tenant;
  const ownerReferences = way === "set" ? [{ apiVersion: ARGO, kind: "ApplicationSet", name: "teams" }] : undefined;
  const [app, ...held] = application(sync, project, owner, way === "own-namespace" ? tenant : "argocd", {
    ownerReferences,
  });
  if (state === "failed") app.status.operationState.phase = "Failed";
  const objects = state === "absent" ? [] : [app, ...held, ...web.made];
  return { way, app, isLive: state !== "absent", file: [`${name}/all.yaml`, text], objects };
}

function operatorOf(name, isUp) {
  const { identity, wanted, made } = workload(name, "operators", isUp, { serviceAccountName: name });
  const hook = { name: `${name}-hook`, namespace: "operators" };
  return {
    wanted: [
      crd("example.com/v1", "Widget", "widgets", at),
      ...operatorAccount(identity, "example.com"),
      wanted,
      service(identity, hook.name),
      validatingWebhook({ name, at, hook: "check.example.com", group: "example.com", service: hook }),
    ],
    made: [...made, endpointSlice(identity, hook.name)],
    refusal:
      'Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: Post ' +
      `"https://${hook.name}.operators.svc:443/validate": no endpoints available for service "${hook.name}"`,
  };
}

const OPERATORS_PROJECT = {
  sourceRepos: [urlOf("platform")],
  destinations: [{ server: SERVER, namespace: "operators" }],
  clusterResourceWhitelist: [{ group: "*", kind: "*" }],
};

function boundsOf(tenant) {
  const isPlatform = tenant === "platform";
  const spec = {
    sourceRepos: isPlatform ? ["*"] : [urlOf(tenant), urlOf(`${tenant}-lost`)],
    destinations: [{ server: SERVER, namespace: isPlatform ? "*" : tenant }],
    sourceNamespaces: isPlatform ? [] : [tenant],
    clusterResourceWhitelist: isPlatform ? [{ group: "*", kind: "*" }] : [],
  };
  const status = {
    artifact: { revision: `main@sha1:${"a".repeat(40)}` },
    conditions: [condition("Ready", true, "Succeeded", at)],
  };
  const sources = [tenant, `${tenant}-lost`].map((name) =>
    object(SOURCE_API, "GitRepository", { name, namespace: tenant, at }, { spec: { url: urlOf(name) }, status }),
  );
  return [
    object(ARGO, "AppProject", { name: tenant, namespace: "argocd", at }, { spec }),
    namespace(tenant, at),
    ...sources,
  ];
}

/** The files of each repository, by owner, and the live objects. `operator` names the platform's operator. */
export function companyAt(moment, { platform, operator: operatorName, shop, bank }) {
  const operator = operatorOf(operatorName, platform.isOperatorUp[moment]);
  const tenants = Object.entries({ shop, bank }).map(([tenant, plan]) => {
    const units = plan.units.map((unit, index) => unitOf(tenant, plan.names[index], unit, moment, operator.refusal));
    const kiosk = { way: "alone", states: ["down", "ready", "ready"], source: "read", needs: [], ...plan.units[0] };
    const own = { ...kiosk, way: "alone", trespass: "none" };
    if (platform.kiosk[moment] === tenant) units.push(unitOf(tenant, HANDED_OVER, own, moment, operator.refusal));
    return { tenant, units, breaksSet: plan.breaksSet[moment] };
  });
  const units = tenants.flatMap((tenant) => tenant.units);
  const errors = tenants.flatMap(({ tenant, breaksSet }) =>
    breaksSet ? `${urlOf(tenant)} is not permitted in project ${tenant}` : [],
  );
  const set = object(
    ARGO,
    "ApplicationSet",
    { name: "teams", namespace: "argocd", at },
    {
      spec: {
        generators: [{ list: { elements: [] } }],
        template: { metadata: { name: "{{name}}" }, spec: { project: "{{team}}" } },
      },
      status: {
        conditions: [condition("ErrorOccurred", errors.length > 0, "ApplicationValidationError", at, errors.join())],
      },
    },
  );
  const ownerReferences = [{ apiVersion: ARGO, kind: "ApplicationSet", name: "teams" }];
  const sibling = application({ name: "tools", namespace: "platform", waves: [] }, "platform", "platform", "argocd", {
    ownerReferences,
  });
  const [install, ...installed] = application(
    { name: operatorName, path: "operator", namespace: "operators", waves: [[0, operator.wanted]] },
    platform.operatorProject,
    "platform",
  );
  const children = units.filter(({ way }) => way === "root");
  const rootWaves = (some) => [
    [0, [install]],
    [1, [set, ...some.map(({ app }) => app)]],
  ];
  const rootSync = { name: "root", namespace: "argocd", waves: rootWaves(children.filter(({ isLive }) => isLive)) };
  const [root, ...made] = application(rootSync, "platform", "platform");
  const platformFiles = {
    "root.yaml": written(root),
    "root/all.yaml": yaml(rootWaves(children)),
    "operator/all.yaml": yaml([[0, operator.wanted]]),
    "tools/README.md": "",
  };
  const files = tenants.map(({ tenant, units }) => [
    tenant,
    Object.fromEntries([["README.md", ""], ...units.map(({ file }) => file)]),
  ]);
  const objects = [
    ...["platform", "shop", "bank"].flatMap(boundsOf),
    object(ARGO, "AppProject", { name: "shop-operators", namespace: "argocd", at }, { spec: OPERATORS_PROJECT }),
    ...["argocd", "operators"].map((name) => namespace(name, at)),
    ...[root, ...sibling, ...installed, ...operator.made],
    ...units.flatMap(({ way, objects }) => objects.slice(way === "root" ? 1 : 0)),
    ...made,
  ];
  return { repositories: { platform: platformFiles, ...Object.fromEntries(files) }, objects };
}

/** Every unit that any company can have. */
export const UNIT_IDS = [
  ...["root", "tools", HANDED_OVER].map((name) => `Application/argocd/${name}`),
  "ApplicationSet/argocd/teams",
  ...Object.entries(NAMES).flatMap(([tenant, names]) =>
    names.flatMap((name) => [
      `Application/argocd/${name}`,
      `Application/${tenant}/${name}`,
      `Kustomization/${tenant}/${name}`,
    ]),
  ),
];
