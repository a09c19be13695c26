import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { basename, join } from "node:path";

/** Held open together, so that they differ. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export type Flags = Record<string, string | number | boolean>;

export interface ProgramOptions {
  /** Of its log, in the folder that it runs in. */
  name?: string;
  env?: NodeJS.ProcessEnv;
}

/** Starts a server that ends with this process at the latest. */
export function startProgram(
  program: string,
  flags: Flags | string[],
  folder: string,
  { name, env }: ProgramOptions = {},
) {
  const logFile = join(folder, `${name ?? basename(program)}.log`);
  const log = openSync(logFile, "a");
  const args = Array.isArray(flags) ? flags : Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const child = spawn(program, args, { stdio: ["ignore", log, log], cwd: folder, env });
  closeSync(log);
  let failure: string | undefined;
  const kill = () => child.kill("SIGKILL");
  const ended = new Promise<void>((resolve) => {
    child.on("error", (error) => resolve(void (failure = `${error.message}. "npm test" installs it.`)));
    child.on("exit", () => resolve(void (failure = readFileSync(logFile, "utf8").slice(-2000))));
  });
  process.on("exit", kill);
  return {
    assertRunning() {
      if (failure !== undefined) throw new Error(`${program} is not running: ${failure}`);
    },
    async stop() {
      kill();
      await ended;
      process.off("exit", kill);
    },
  };
}

export function startEtcd(folder: string, clientPort: number, peerPort: number) {
  const client = `http://127.0.0.1:${clientPort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  const flags = {
    "data-dir": join(folder, "etcd"),
    "listen-client-urls": client,
    "advertise-client-urls": client,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
    "unsafe-no-fsync": true,
  };
  return startProgram("etcd", flags, folder);
}

export interface ApiServerOptions {
  flags?: Flags;
  env?: NodeJS.ProcessEnv;
  /** Default: every request but the admin's. */
  auditRules?: object[];
}

export function writeApiServerFiles(folder: string, adminToken: string, { auditRules }: ApiServerOptions) {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${adminToken},admin,admin,system:masters\n`);
  const rules = auditRules ?? [{ level: "None", userGroups: ["system:masters"] }, { level: "Metadata" }];
  writeFileSync(join(folder, "audit.json"), JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", rules }));
}

export function startApiServer(folder: string, port: number, etcdPort: number, options: ApiServerOptions) {
  const flags = {
    "etcd-servers": `http://127.0.0.1:${etcdPort}`,
    "secure-port": port,
    "cert-dir": folder,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "endpoint-reconciler-type": "none",
    "token-auth-file": join(folder, "tokens.csv"),
    "authorization-mode": "RBAC",
    "service-account-key-file": join(folder, "accounts.key"),
    "service-account-signing-key-file": join(folder, "accounts.key"),
    "service-account-issuer": "https://127.0.0.1",
    "service-cluster-ip-range": "10.96.0.0/16",
    "disable-admission-plugins": "ServiceAccount",
    "audit-policy-file": join(folder, "audit.json"),
    "audit-log-path": join(folder, "audit.log"),
    // Webhooks are then looked up by endpoint, so one with none fails at once and no cluster IP is dialled.
    "enable-aggregator-routing": true,
    // The cache needs progress requests, which etcd 3.4 lacks.
    "watch-cache": false,
    ...options.flags,
  };
  return startProgram("kube-apiserver", flags, folder, { env: options.env });
}
