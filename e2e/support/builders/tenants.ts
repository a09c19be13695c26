/**
 * Two tenants. Everything of one has "zebra" in its name, and its operator is down. The other, "shop", has been
 * refused by that operator's webhook. Every secret holds "planted".
 */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { dump } from "js-yaml";
import { DEMO_REPOSITORY_URL, synced } from "@/server/features/demo/objects/application";
import { annotated, crd, namespace, object, operatorAccount, warning } from "@/server/features/demo/objects/object";
import { deployment, endpointSlice, pod, service, validatingWebhook } from "@/server/features/demo/objects/workloads";

export const NOW = Date.parse("2026-03-02T12:00:00Z");

const encoded = (text) => Buffer.from(text).toString("base64");
export const PLANTED = new RegExp(`planted|${encoded("planted-").slice(0, 10)}`);

const at = NOW - 1_200_000;
const REFUSAL =
  'Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: Post ' +
  '"https://zebra-hook.zebra-system.svc:443/validate?timeout=10s": no endpoints available for service "zebra-hook"';

function zebraOperator() {
  const podSpec = { serviceAccountName: "zebra-controller" };
  const controller = { name: "zebra-controller", namespace: "zebra-system", at, podSpec };
  const hook = { name: "zebra-hook", namespace: "zebra-system" };
  const failure = "Back-off pulling image https://robot:planted-1@registry.example.com/zebra?token=planted-2";
  const itsPod = pod(controller, "ImagePullBackOff", failure);
  return {
    wanted: [
      namespace("zebra-system", at),
      crd("example.com/v1", "Widget", "widgets", at),
      ...operatorAccount(controller, "example.com"),
      deployment(controller),
      service(controller, hook.name),
      validatingWebhook({ name: "zebra-check", at, hook: "check.example.com", group: "example.com", service: hook }),
    ],
    made: [itsPod, endpointSlice(controller, hook.name), warning(itsPod, "Failed", failure, at)],
  };
}

function shop() {
  const container = {
    name: "web",
    image: "registry.example.com/web:1",
    env: [{ name: "DATABASE", value: "planted-3" }],
    args: ["--password=planted-4"],
  };
  const web = { name: "web", namespace: "shop", at, podSpec: { containers: [container] } };
  const lastApplied = { "kubectl.kubernetes.io/last-applied-configuration": '{"data":{"a":"planted-5"}}' };
  const login = { data: { a: encoded("planted-6") }, stringData: { b: "planted-7" } };
  return {
    wanted: [
      namespace("shop", at),
      annotated(object("v1", "Secret", { name: "login", namespace: "shop", at }, login), lastApplied),
      object("v1", "ConfigMap", { name: "settings", namespace: "shop", at }, { data: { dsn: "planted-8" } }),
      annotated(deployment(web), lastApplied),
    ],
    made: [pod(web, "CrashLoopBackOff", "cannot connect: password=planted-9")],
  };
}

function inProject(project, [application, ...applied], source = undefined) {
  const spec = { ...application.spec, project, source: source ?? application.spec.source };
  return [{ ...application, spec }, ...applied];
}

function build() {
  const [operator, store] = [zebraOperator(), shop()];
  const widget = (name, namespace) => object("example.com/v1", "Widget", { name, namespace, at }, { spec: {} });
  const halt = { wave: 1, refusal: REFUSAL, refusedAt: NOW - 5000, retryAt: NOW + 20_000 };
  const syncs = [
    { name: "zebra-operator", namespace: "zebra-system", waves: [[0, operator.wanted]] },
    {
      name: "shop",
      namespace: "shop",
      halt,
      waves: [
        [0, store.wanted],
        [1, [widget("cart", "shop")]],
      ],
    },
    { name: "zebra-app", namespace: "zebra-system", halt, waves: [[1, [widget("zebra-stripe", "zebra-system")]]] },
    { name: "zebra-broken", namespace: "zebra-system", waves: [] },
  ].map((sync) => ({ ...sync, path: sync.name, startedAt: at, retryCount: sync.halt && 2 }));
  const chart = (name) => ({
    repoURL: `https://robot:planted-10@charts.example.com/${name}`,
    chart: name,
    targetRevision: "1.0.0",
    helm: { values: "auth:\n  password: planted-11\n", parameters: [{ name: "apiKey", value: "planted-12" }] },
  });
  const units = [
    ...syncs.map((sync) => inProject(sync.name === "shop" ? "shop" : "zebra", synced(sync))),
    ...["shop", "zebra"].map((project) => {
      const sync = { name: `${project}-cache`, path: "", namespace: `${project}-cache`, startedAt: at, waves: [] };
      return inProject(project, synced(sync), chart(sync.name));
    }),
  ];
  const [first, ...later] = units.map(([application]) => application);
  const rootSync = { name: "zebra-root", path: "zebra-apps", namespace: "argocd", startedAt: at };
  const rootWaves = [
    [0, [first]],
    [1, later],
  ];
  const root = inProject("platform", synced({ ...rootSync, waves: rootWaves }));

  const asWritten = ({ apiVersion, kind, metadata, ...content }, wave) => {
    const { name, namespace, annotations } = metadata;
    const written = { name, namespace, annotations: { ...annotations, "argocd.argoproj.io/sync-wave": `${wave}` } };
    const whole = { apiVersion, kind, metadata: written, ...content, status: undefined, operation: undefined };
    return dump(JSON.parse(JSON.stringify(whole)));
  };
  const yaml = (waves) => waves.flatMap(([wave, all]) => all.map((each) => asWritten(each, wave))).join("---\n");
  return {
    files: {
      ...Object.fromEntries(syncs.map(({ path, waves }) => [`${path}/all.yaml`, yaml(waves)])),
      "zebra-broken/all.yaml":
        "apiVersion: v1\nkind: Secret\nmetadata: {}\nstringData:\n  a: planted-13\n b: [planted-14\n",
      "zebra-apps/all.yaml": yaml(rootWaves),
      "zebra-root.yaml": asWritten(root[0], 0),
    },
    objects: [...root, ...units.flatMap(([, ...applied]) => applied), ...operator.made, ...store.made],
  };
}

/** A Git working folder and a `kubectl get` dump, in a folder of their own. */
export function writeTenants() {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-tenants-"));
  const [repo, snapshot, cacheDir] = ["repo", "cluster.json", "cache"].map((name) => join(folder, name));
  const { files, objects } = build();
  const write = (file, text) => {
    mkdirSync(dirname(join(repo, file)), { recursive: true });
    writeFileSync(join(repo, file), text);
  };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: repo });
  for (const [file, text] of Object.entries(files)) write(file, text);
  git("init", "-q", "-b", "main");
  git("remote", "add", "origin", DEMO_REPOSITORY_URL.replace("//", "//robot:planted-15@"));
  git("add", ".");
  git("commit", "-q", "--no-gpg-sign", "-m", "Add two tenants");
  writeFileSync(snapshot, JSON.stringify({ apiVersion: "v1", kind: "List", items: objects }));
  return {
    files,
    write,
    git,
    gitOnly: { repo, cacheDir, offline: true },
    recorded: { repo, cacheDir, offline: true, snapshot, now: NOW },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
