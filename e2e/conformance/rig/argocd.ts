import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fieldsAt, itemsAt, numberAt, textAt, type KubeObject } from "@/lib/model/kube";
import { loadYaml } from "@/lib/base/yaml/documents";
import { minimalCrd } from "@/e2e/support/cluster/control-plane";
import { freePorts, startProgram, type Flags } from "@/e2e/support/cluster/control-plane-processes";
import { startProxy } from "@/e2e/support/cluster/control-plane-proxy";
import { APPLICATION_CHECK, SETTINGS_FILE } from "../estates/argocd-files";
import { object, withStatus } from "../estates/objects";
import { keyOf } from "../estates/plan";
import { annotateAll } from "./api";
import { environmentOf, type Driver, type Site, type UnitState } from "./driver";

const API = "argoproj.io/v1alpha1";
const SKIP = "argocd.argoproj.io/skip-reconcile";
const KIND_IS_MISSING = /could not find|no matches for kind|"" not found/;

const settingsIn = (repository: string) =>
  fieldsAt(loadYaml(readFileSync(join(repository, SETTINGS_FILE), "utf8")), "data");

/** Argo CD cannot compare what it applies on the server without the OpenAPI document. */
function needsSchemas(repository: string): boolean {
  return readdirSync(repository, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".yaml"))
    .some((file) => readFileSync(join(repository, file), "utf8").includes("ServerSideApply=true"));
}

async function install({ plane, repositories }: Site): Promise<void> {
  const own = (kind: string, name: string, rest: object): KubeObject => ({
    ...object("v1", kind, name, "argocd", rest),
    metadata: { name, namespace: "argocd", labels: { "app.kubernetes.io/part-of": "argocd" } },
  });
  const anywhere = {
    sourceRepos: ["*"],
    destinations: [{ server: "*", namespace: "*" }],
    clusterResourceWhitelist: [{ group: "*", kind: "*" }],
  };
  await plane.installCrds(["Application", "AppProject"].map((kind) => ({ apiVersion: API, kind })));
  await plane.apply([
    withStatus(minimalCrd({ apiVersion: API, kind: "ApplicationSet" })),
    object("v1", "Namespace", "argocd"),
    own("ConfigMap", "argocd-cm", { data: Object.assign({}, ...repositories.map(settingsIn)) }),
    own("Secret", "argocd-secret", { stringData: { "server.secretkey": crypto.randomUUID() } }),
    object(API, "AppProject", "default", "argocd", { spec: anywhere }),
  ]);
}

/**
 * For each change to any CRD, Argo CD reads the whole OpenAPI v2 document again, and sees no other CRD meanwhile. With
 * many estates on one server it would fall minutes behind, so it gets an empty one. It finds kinds by discovery.
 */
async function withoutSchemas({ plane, token, repositories }: Site) {
  const needed = repositories.some(needsSchemas);
  const proxy = await startProxy(plane);
  proxy.setFault(({ url }, response) => {
    if (needed || !url.startsWith("/openapi/v2")) return false;
    response.writeHead(200, { "content-type": "application/octet-stream" }).end();
    return true;
  });
  const program = { assertRunning: () => undefined, stop: async () => proxy.stop() };
  return { program, kubeconfig: plane.writeKubeconfig({ token }, { server: proxy.url }) };
}

function phaseOf(application: KubeObject): UnitState["phase"] {
  const state = fieldsAt(application, "status", "operationState");
  if (state?.phase === "Running" && state.finishedAt)
    return (numberAt(state, "operation", "retry", "limit") ?? 0) < 0 ? "failing" : "busy";
  const awaitsCrd = itemsAt(state, "syncResult", "resources").some(
    ({ kind, hookPhase }) => kind === "CustomResourceDefinition" && hookPhase === "Running",
  );
  const isHeldAtGate = textAt(state, "message")?.startsWith("waiting for") && !awaitsCrd;
  if (state?.phase === "Running") return isHeldAtGate ? "waiting" : "busy";
  if (state?.phase === "Failed" || state?.phase === "Error") return "gave-up";
  const isSynced = textAt(application, "status", "sync", "status") === "Synced";
  return state?.phase === "Succeeded" && isSynced && !application.operation ? "succeeded" : "busy";
}

/** `binary` is Argo CD's one program, which takes its role from its environment. */
export function argoDriver(binary: string): Driver {
  return {
    settingsOf: (repository) => `${needsSchemas(repository)} ${textAt(settingsIn(repository), APPLICATION_CHECK)}`,
    async start(site, { withSets } = {}) {
      await install(site);
      const { folder } = site;
      const { program: proxy, kubeconfig } = await withoutSchemas(site);
      // The repo server asks this script for each commit's signature, and these have none.
      writeFileSync(join(folder, "git-verify-wrapper.sh"), "#!/bin/sh\n", { mode: 0o755 });
      const [redisPort = 0, port = 0, repoMetrics = 0, metrics = 0] = await freePorts(4);
      const redis = `127.0.0.1:${redisPort}`;
      const component = (name: string, flags: Flags) => {
        const env = environmentOf(
          { ...site, kubeconfig },
          {
            PATH: `${folder}:${process.env.PATH}`,
            ARGOCD_BINARY_NAME: name,
            ARGOCD_FAKE_IN_CLUSTER: "true",
            ARGOCD_GPG_ENABLED: "false",
            ARGOCD_ASK_PASS_SOCK: join(folder, "ask-pass.sock"),
            ARGOCD_PLUGINSOCKFILEPATH: mkdtempSync(join(folder, "no-plugins-")),
          },
        );
        return startProgram(binary, { loglevel: "warn", ...flags }, folder, { name, env });
      };
      const sets = () =>
        component("argocd-applicationset-controller", {
          kubeconfig,
          namespace: "argocd",
          "argocd-repo-server": `127.0.0.1:${port}`,
          "metrics-addr": "127.0.0.1:0",
          "probe-addr": "127.0.0.1:0",
          "webhook-addr": "127.0.0.1:0",
        });
      return [
        proxy,
        ...(withSets ? [sets()] : []),
        startProgram("redis-server", ["--bind", "127.0.0.1", "--port", String(redisPort), "--save", ""], folder),
        component("argocd-repo-server", {
          redis,
          address: "127.0.0.1",
          port,
          "metrics-address": "127.0.0.1",
          "metrics-port": repoMetrics,
        }),
        component("argocd-application-controller", {
          redis,
          kubeconfig,
          namespace: "argocd",
          "repo-server": `127.0.0.1:${port}`,
          "metrics-port": metrics,
          "operation-processors": 50,
          // A new CRD wakes no Application, which waits, or stays OutOfSync, until it is next compared.
          "app-resync": 15,
          "app-resync-jitter": 0,
          "enable-k8s-event": "none",
        }),
      ];
    },
    collections: [`/apis/${API}/applications`],
    async announcePush(plane, isOfRepository) {
      await annotateAll(plane, `/apis/${API}/applications`, { "argocd.argoproj.io/refresh": "normal" }, isOfRepository);
    },
    stateOf: (application) => ({
      phase: phaseOf(application),
      lackingCrd: itemsAt(application, "status", "operationState", "syncResult", "resources")
        .filter(({ message }) => KIND_IS_MISSING.test(String(message)))
        .map(({ kind, name }) => keyOf(String(kind), String(name))),
    }),
    isAtRest: (application) =>
      !application.operation &&
      (textAt(application, "status", "operationState", "phase") ?? "Succeeded") === "Succeeded",
    pause: ({ metadata }) => ({
      path: "/metadata/annotations",
      value: { ...metadata.annotations, [SKIP]: "true" },
      undo: { metadata: { annotations: { [SKIP]: null } } },
    }),
  };
}
