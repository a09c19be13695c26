/** The built program logs in to a real API server, in the ways that need a terminal or a library of their own. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { CLI } from "@/e2e/support/browser/wavegate";
import { startControlPlane, until } from "@/e2e/support/cluster/control-plane";
import { startWitnesses } from "@/e2e/support/cluster/witnesses";

const plane = await startControlPlane();
const folder = dirname(plane.kubeconfig);
const tls = { cert: readFileSync(plane.caFile), key: readFileSync(plane.keyFile) };
const witnesses = await startWitnesses(tls);
const { port } = new URL(plane.url);
witnesses.ports.plane = Number(port);
afterAll(async () => {
  witnesses.stop();
  await plane.stop();
});

const READERS = {
  kubectl: ["kubectl", "get", "namespaces"],
  wavegate: [process.execPath, CLI, "snapshot", "--offline", "--output=-"],
};

function start([program, ...args], KUBECONFIG, env = {}) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, HOME: folder, KUBECONFIG, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const closed = once(child, "close");
  return {
    type: (line) => child.stdin.write(`${line}\n`),
    shows: (text) => until(text, async () => output.includes(text)),
    async expectNamespaces() {
      const [status] = await closed;
      expect({ status, output }).toEqual({ status: 0, output: expect.stringContaining("kube-system") });
    },
  };
}

const atTerminal = (command) =>
  process.platform === "darwin"
    ? ["script", "-q", "/dev/null", ...command]
    : ["script", "-qec", command.map((word) => `'${word}'`).join(" "), "/dev/null"];

function pluginRunning(script, interactiveMode) {
  const apiVersion = "client.authentication.k8s.io/v1";
  const answer = JSON.stringify({ apiVersion, kind: "ExecCredential", status: { token: plane.token } });
  const args = ["-c", `${script} && echo '${answer}'`];
  return plane.writeKubeconfig({ exec: { apiVersion, interactiveMode, command: "sh", args } });
}

describe.each(Object.keys(READERS))("%s", (name) => {
  it("shows a plugin's sign-in code while the plugin waits", async () => {
    const done = join(folder, `${name}-signed-in`);
    const script = `echo Enter the code WXYZ >&2; until [ -e ${done} ]; do sleep 0.05; done`;
    const reader = start(READERS[name], pluginRunning(script, "IfAvailable"));
    await reader.shows("Enter the code WXYZ").finally(() => writeFileSync(done, ""));
    await reader.expectNamespaces();
  });

  it("lets a plugin ask for input at a terminal", async () => {
    const isTold = `echo "$KUBERNETES_EXEC_INFO" | grep -q '"interactive":true'`;
    const asks = `printf 'Password: ' >&2 && read typed && [ "$typed" = sesame ]`;
    const done = join(folder, `${name}-answered`);
    const script = `${isTold} && { [ -e ${done} ] || { ${asks} && touch ${done}; }; }`;
    const reader = start(atTerminal(READERS[name]), pluginRunning(script, "Always"));
    await reader.shows("Password: ").finally(() => reader.type("sesame"));
    await reader.expectNamespaces();
  });

  it("renews an OIDC token, and goes through SOCKS to a server that the system trusts", async () => {
    const answer = () => JSON.stringify({ token_endpoint: issuer, access_token: "a", id_token: plane.token });
    const provider = createServer(tls, (_, response) =>
      response.setHeader("content-type", "application/json").end(answer()),
    );
    const issuer = `https://127.0.0.1:${await witnesses.listen(provider)}`;
    const config = { "idp-issuer-url": issuer, "client-id": "cli", "refresh-token": "good" };
    const server = `https://api.corp.test:${port}`;
    const file = plane.writeKubeconfig({ "auth-provider": { name: "oidc", config } });
    const cluster = { server, "tls-server-name": "kubernetes" };
    const clusters = [{ name: "test", cluster }];
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), clusters }));
    const env = { HTTPS_PROXY: `socks5://127.0.0.1:${witnesses.ports.socks}`, SSL_CERT_FILE: plane.caFile };
    await start(READERS[name], file, env).expectNamespaces();
  });
});

it("reads a kubeconfig that comes through a pipe", async () => {
  const script = `cat ${plane.kubeconfig} | "$@" --kubeconfig /dev/stdin`;
  await start(["sh", "-c", script, "sh", ...READERS.wavegate], join(folder, "none")).expectNamespaces();
});
