import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { itemsAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import { adminClient, minimalCrd, until, type CrdOptions } from "./control-plane-admin";
import {
  freePorts,
  startApiServer,
  startEtcd,
  writeApiServerFiles,
  type ApiServerOptions,
} from "./control-plane-processes";

export { minimalCrd, until } from "./control-plane-admin";

const READ = ["get", "list", "watch"];
const RBAC = "rbac.authorization.k8s.io";
const CORE_WITHOUT_SECRETS =
  "configmaps endpoints events limitranges namespaces nodes persistentvolumeclaims persistentvolumes pods " +
  "replicationcontrollers resourcequotas serviceaccounts services";

export interface UserOptions {
  /** Default: read everything but Secrets. */
  rules?: { apiGroups: string[]; resources: string[]; verbs: string[] }[];
  /** Default: the whole cluster. */
  namespaces?: string[];
}

export interface AuditEntry {
  user: string;
  verb: string;
  uri: string;
  resource?: string;
}

export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;

/** A real etcd and kube-apiserver, from PATH, on loopback. No controller runs: tests write statuses themselves. */
export async function startControlPlane(options: ApiServerOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-control-plane-"));
  const [port = 0, etcdPort = 0, peerPort = 0] = await freePorts(3);
  const url = `https://127.0.0.1:${port}`;
  const caFile = join(folder, "apiserver.crt");
  const auditFile = join(folder, "audit.log");
  const adminToken = randomUUID();
  let ca: Buffer | undefined;
  const admin = adminClient(url, () => ca ?? readFileSync(caFile), adminToken);
  writeApiServerFiles(folder, adminToken, options);
  const etcd = startEtcd(folder, etcdPort, peerPort);
  let apiServer: ReturnType<typeof startApiServer>;

  async function startServer() {
    apiServer = startApiServer(folder, port, etcdPort, options);
    await until("the API server", async () => {
      etcd.assertRunning();
      apiServer.assertRunning();
      const answers = ["/readyz", "/api/v1/namespaces/default"].map((path) => admin.request("GET", path));
      return (await Promise.all(answers).catch(() => undefined))?.every(({ status }) => status === 200);
    });
    ca = readFileSync(caFile);
  }

  async function stop() {
    admin.close();
    await apiServer.stop();
    await etcd.stop();
    rmSync(folder, { recursive: true, force: true });
  }

  /** Writes a kubeconfig whose one context is named `test`. `user` is its user entry, such as `{ token }`. */
  function writeKubeconfig(user: object, { server = url, namespace = undefined as string | undefined } = {}) {
    const file = join(folder, `${randomUUID()}.kubeconfig`);
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "test", cluster: { server, "certificate-authority": caFile } }],
      users: [{ name: "test", user }],
      contexts: [{ name: "test", context: { cluster: "test", user: "test", namespace } }],
      "current-context": "test",
    };
    writeFileSync(file, JSON.stringify(config));
    return file;
  }

  async function tokenFor(serviceAccount: string, namespace = "default") {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`;
    const response = await admin.request("POST", path, { spec: { expirationSeconds: 86_400 } });
    const token = textAt(response.body, "status", "token");
    if (!token) throw new Error(response.text);
    return token;
  }

  // RBAC cannot say "every group but the core one", so the default role names each group as its CRD is applied.
  const groups = new Set<string>();
  const readerRole = (): KubeObject => ({
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRole",
    metadata: { name: "test-reader" },
    rules: [
      { apiGroups: [""], resources: CORE_WITHOUT_SECRETS.split(" "), verbs: READ },
      { apiGroups: [...groups], resources: ["*"], verbs: READ },
    ],
  });

  async function apply(objects: readonly KubeObject[]) {
    const known = groups.size;
    for (const object of objects)
      if (["CustomResourceDefinition", "APIService"].includes(object.kind))
        groups.add(String(valueAt(object, "spec", "group")));
    if (groups.size > known) await admin.apply([readerRole()]);
    return admin.apply(objects);
  }

  /** A ServiceAccount in `default`. Remove its `bindings` to withdraw its permissions. */
  async function addUser(name: string, { rules, namespaces }: UserOptions = {}) {
    const role = rules ? { ...readerRole(), metadata: { name }, rules } : readerRole();
    const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace: "default" } };
    const bindings = (namespaces ?? [undefined]).map((namespace) => ({
      apiVersion: `${RBAC}/v1`,
      kind: namespace ? "RoleBinding" : "ClusterRoleBinding",
      metadata: { name, namespace },
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: role.metadata.name },
      subjects: [{ kind: "ServiceAccount", name, namespace: "default" }],
    }));
    await admin.apply([account, role, ...bindings]);
    const token = await tokenFor(name);
    const kubeconfig = writeKubeconfig({ token }, { namespace: namespaces?.[0] });
    return { user: `system:serviceaccount:default:${name}`, token, kubeconfig, account, bindings };
  }

  /** Every request so far by one user; by default, by the read-only one. The admin's are not logged. */
  function audit(user = "system:serviceaccount:default:wavegate"): AuditEntry[] {
    const lines = readFileSync(auditFile, "utf8").split("\n").slice(0, -1);
    return lines
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.stage === "RequestReceived" && entry.user.username === user)
      .map((entry) => ({ user, verb: entry.verb, uri: entry.requestURI, resource: entry.objectRef?.resource }));
  }

  try {
    await startServer();
    for (const group of itemsAt((await admin.request("GET", "/apis")).body, "groups")) groups.add(String(group.name));
    const reader = await addUser("wavegate");
    return {
      url,
      etcdUrl: `http://127.0.0.1:${etcdPort}`,
      caFile,
      /** The server's own key, for a proxy that stands in front of it. */
      keyFile: join(folder, "apiserver.key"),
      adminKubeconfig: writeKubeconfig({ token: adminToken }),
      /** Read-only, and no Secrets. */
      kubeconfig: reader.kubeconfig,
      token: reader.token,
      apply,
      installCrds: (kinds: readonly CrdOptions[]) => apply(kinds.map(minimalCrd)),
      get: admin.get,
      remove: admin.remove,
      request: admin.request,
      watch: admin.watch,
      addUser,
      tokenFor,
      writeKubeconfig,
      audit,
      auditFile,
      stopApiServer: () => apiServer.stop(),
      startApiServer: startServer,
      restartApiServer: () => apiServer.stop().then(startServer),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
