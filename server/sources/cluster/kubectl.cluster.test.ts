/** Gives each kubeconfig to the real kubectl and to Wavegate's client. The server must see no difference. */
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { Command } from "commander";
import { dump } from "js-yaml";
import { afterAll, describe, expect, it, vi } from "vitest";
import { issueCertificate } from "@/e2e/support/cluster/certificates";
import { startWitnesses } from "@/e2e/support/cluster/witnesses";
import { overridesIn, withKubectlFlags } from "@/server/cli/kubectl-flags";
import { credentialsFor } from "./credentials";
import { findContext } from "./kubeconfig";
import { ReadClient } from "./read-client";

const folder = mkdtempSync(join(tmpdir(), "wavegate-kubectl-"));
const root = issueCertificate(folder, "root");
const middle = issueCertificate(folder, "middle", { issuer: "root" });
const stranger = issueCertificate(folder, "stranger");
const leaf = issueCertificate(folder, "leaf", { issuer: "middle", names: "DNS:api.corp.test,IP:127.0.0.1" });
const alice = issueCertificate(folder, "alice", { issuer: "root", names: "DNS:alice" });
const tls = { key: leaf.key, cert: leaf.cert + middle.cert };
const { ports, listen, stop } = await startWitnesses(tls, root.cert);
afterAll(() => {
  stop();
  rmSync(folder, { recursive: true });
});

function write(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content, { mode: 0o755 });
  return join(folder, name);
}
write("token", "from-file\n");
write("authorities/company.pem", root.cert);
write("bin/plugin", '#!/bin/sh\nprintf %s "$ANSWER"');

const base64 = (content) => Buffer.from(content).toString("base64");
const V1 = "client.authentication.k8s.io/v1";
const local = (port = ports.http2) => `https://127.0.0.1:${port}`;
/** Only a proxy can find this name. */
const remote = (port = ports.http2) => `https://api.corp.test:${port}`;
const PROXY = `127.0.0.1:${ports.proxy}`;
const SOCKS = `socks5://127.0.0.1:${ports.socks}`;
const NO_CA = { "certificate-authority": undefined };

const credential = (status, apiVersion = V1) => ({ apiVersion, kind: "ExecCredential", status });
const plugin = (status, format = JSON.stringify) => ({
  apiVersion: V1,
  interactiveMode: "IfAvailable",
  command: "./bin/plugin",
  env: [{ name: "ANSWER", value: format(credential(status)) }],
});
/** Its token is what it was told, with the keys in order. */
const TELLING = `
const sorted = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value);
const info = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
console.log(JSON.stringify({ ...info, status: { token: JSON.stringify(info, sorted) } }));`;
const telling = (fields) => ({ exec: { command: process.execPath, args: ["-e", TELLING], ...fields } });

const config = ({ cluster = {}, user = { token: "plain" } }) =>
  dump(
    {
      "current-context": "test",
      contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
      clusters: [
        { name: "test", cluster: { server: local(), "certificate-authority": "root.crt", ...cluster } },
        { name: "other", cluster: { server: `${local()}/other`, "certificate-authority": "root.crt" } },
      ],
      users: [
        { name: "test", user },
        { name: "other", user: { token: "other" } },
      ],
    },
    { skipInvalid: true },
  );

let cases = 0;
function prepare({ files, env, flags = [], ...entries }) {
  const named = Object.entries(files ?? { [`${cases++}.kubeconfig`]: config(entries) });
  const KUBECONFIG = named.map(([name, content]) => (content ? write(name, content) : name)).join(":");
  return { flags, env: { PATH: process.env.PATH, HOME: folder, KUBECONFIG, ...env } };
}

async function kubectl({ env, flags }) {
  const running = promisify(execFile)("kubectl", [...flags, "get", "--raw", "/seen"], { env });
  running.child.stdin.end();
  return JSON.parse((await running).stdout);
}

function clientFor({ env, flags }) {
  const overrides = overridesIn(withKubectlFlags(new Command()).parse(flags, { from: "user" }).opts());
  const read = () => findContext(undefined, undefined, env, overrides);
  const { signal } = new AbortController();
  const credentials = credentialsFor({ context: read(), readContextAgain: read, env, restMs: 0, signal });
  const client = new ReadClient(read().server, credentials, { triesHttp2: !env.DISABLE_HTTP2 });
  return () => client.json("/seen", { signal }).finally(() => client.disconnect());
}
const wavegate = async (prepared) => clientFor(prepared)();

const bearer = (token) => ({ headers: [`authorization: Bearer ${token}`] });
const via = (pattern) => ({ via: expect.stringMatching(pattern) });
const IMPERSONATION = {
  token: "plain",
  as: "zoë",
  "as-uid": "7",
  "as-groups": ["a", "b, c"],
  "as-user-extra": { "acme.com/project (é)": ["x", "y"], scopes: ["view"] },
};
const IMPERSONATED = {
  headers: expect.arrayContaining(["impersonate-user: zoë", "impersonate-uid: 7", "impersonate-extra-scopes: view"]),
};
const CLIENT_FILES = { "client-certificate": "alice.crt", "client-key": "alice.key" };

const ACCEPTED = {
  "an intermediate authority": [{ cluster: { "certificate-authority": "middle.crt" } }, bearer("plain")],
  "the server's own certificate as authority": [{ cluster: { "certificate-authority": "leaf.crt" } }, bearer("plain")],
  "several authorities as data": [
    { cluster: { ...NO_CA, "certificate-authority-data": base64(`# ours\n${stranger.cert}${root.cert}`) } },
    bearer("plain"),
  ],
  SSL_CERT_FILE: [{ cluster: NO_CA, env: { SSL_CERT_FILE: middle.file } }, bearer("plain")],
  SSL_CERT_DIR: [{ cluster: NO_CA, env: { SSL_CERT_DIR: `/absent:${folder}/authorities` } }, bearer("plain")],
  "no check of the certificate": [{ cluster: { ...NO_CA, "insecure-skip-tls-verify": true } }, bearer("plain")],
  "tls-server-name": [{ cluster: { "tls-server-name": "api.corp.test" } }, { serverName: "api.corp.test" }],
  "an address as tls-server-name": [
    { cluster: { server: `https://localhost:${ports.http1}`, "tls-server-name": "127.0.0.1" } },
    bearer("plain"),
  ],
  "plain HTTP, which gets no token": [{ cluster: { server: `http://127.0.0.1:${ports.plain}` } }, { headers: [] }],
  "a server without a scheme": [{ cluster: { server: `localhost:${ports.plain}` } }, { headers: [] }],

  HTTPS_PROXY: [{ cluster: { server: remote() }, env: { HTTPS_PROXY: `http://${PROXY}` } }, via(/^http api.corp/)],
  "https_proxy with a password and no scheme, to HTTP/1.1": [
    { cluster: { server: remote(ports.http1) }, env: { https_proxy: `me:p%40ss@${PROXY}` } },
    via(/ me:p@ss$/),
  ],
  "SOCKS in HTTPS_PROXY": [{ cluster: { server: remote() }, env: { HTTPS_PROXY: SOCKS } }, via(/^socks api.corp/)],
  "HTTPS_PROXY, which loopback goes past": [{ env: { HTTPS_PROXY: SOCKS } }, bearer("plain")],
  HTTP_PROXY: [
    { cluster: { server: "http://api.corp.test:8001" }, env: { HTTP_PROXY: `http://a:b@${PROXY}` } },
    { path: "http://api.corp.test:8001/seen", headers: [`proxy-authorization: Basic ${base64("a:b")}`] },
  ],
  "proxy-url, over the environment": [
    { cluster: { server: remote(), "proxy-url": `http://${PROXY}` }, env: { HTTPS_PROXY: SOCKS, NO_PROXY: "*" } },
    via(/^http /),
  ],
  "a proxy with TLS": [{ cluster: { server: remote(), "proxy-url": local(ports.tlsProxy) } }, via(/^https /)],
  "SOCKS to a name, with a password": [
    { cluster: { server: remote(), "proxy-url": SOCKS.replace("//", "//me:p%40ss@") } },
    { via: "socks api.corp.test me:p@ss" },
  ],
  "SOCKS to an address, with a client certificate": [
    { cluster: { server: local(ports.http1), "proxy-url": SOCKS }, user: CLIENT_FILES },
    { via: "socks 127.0.0.1", client: "alice" },
  ],

  "a token file": [{ user: { tokenFile: "token" } }, bearer("from-file")],
  "a token file, over a token": [{ user: { token: "old", tokenFile: "token" } }, bearer("from-file")],
  "a token, when its file is absent": [{ user: { token: "old", tokenFile: "absent" } }, bearer("old")],
  "a password": [{ user: { username: "a", password: "é:" } }, { headers: [`authorization: Basic ${base64("a:é:")}`] }],
  "a certificate as data, and a token": [
    { user: { token: "too", "client-certificate-data": base64(alice.cert), "client-key-data": base64(alice.key) } },
    { client: "alice", ...bearer("too") },
  ],
  impersonation: [{ user: IMPERSONATION }, IMPERSONATED],
  "impersonation over HTTP/1.1": [{ user: IMPERSONATION, env: { DISABLE_HTTP2: "1" } }, IMPERSONATED],

  "a plugin beside the kubeconfig": [{ user: { exec: plugin({ token: "made" }) } }, bearer("made")],
  "a plugin that prints YAML": [{ user: { exec: plugin({ token: "made" }, dump) } }, bearer("made")],
  "a plugin that gives a certificate": [
    { user: { exec: plugin({ clientCertificateData: alice.cert, clientKeyData: alice.key }) } },
    { client: "alice", headers: [] },
  ],
  "a token, over a plugin": [{ user: { token: "own", exec: plugin({ token: "made" }) } }, bearer("own")],
  KUBERNETES_EXEC_INFO: [
    { user: telling({ apiVersion: `${V1}beta1` }) },
    { headers: [expect.stringContaining('"spec":{"interactive":false}')] },
  ],
  provideClusterInfo: [
    {
      user: telling({ apiVersion: V1, interactiveMode: "Never", provideClusterInfo: true }),
      cluster: {
        "tls-server-name": "api.corp.test",
        extensions: [{ name: "client.authentication.k8s.io/exec", extension: { audience: "shop" } }],
      },
    },
    { headers: [expect.stringContaining('"config":{"audience":"shop"}')] },
  ],

  "a list of files, each with its own folder": [
    {
      files: {
        "": "",
        [join(folder, "absent")]: "",
        empty: "# nothing\n",
        "bin/users": 'current-context: ""\nusers: [{ name: test, user: { tokenFile: ../token } }]',
        rest: config({}),
      },
    },
    bearer("from-file"),
  ],
  "UTF-16, as PowerShell saves it": [
    { files: { wide: Buffer.from(`\uFEFF${config({})}`.replaceAll("\n", "\r\n"), "utf16le") } },
    bearer("plain"),
  ],
  "a repeated key, `yes`, and a second document": [
    {
      files: {
        sloppy: `current-context: gone\n${config({}).replace("certificate-authority: root.crt", "insecure-skip-tls-verify: yes")}---\ncurrent-context: b`,
      },
    },
    bearer("plain"),
  ],

  "--user and --as": [
    { flags: ["--user=other", "--as=bob", "--as-group=a", "--as-group=b", "--as-uid=1"] },
    { headers: expect.arrayContaining(["authorization: Bearer other", "impersonate-group: b"]) },
  ],
  "--token": [{ flags: ["--token=flag"] }, bearer("flag")],
  "--insecure-skip-tls-verify": [
    { cluster: { "certificate-authority": "stranger.crt" }, flags: ["--insecure-skip-tls-verify"] },
    bearer("plain"),
  ],
  "flags and no kubeconfig": [
    {
      files: { [join(folder, "absent")]: "" },
      flags: [
        ...["-s", local(), "--certificate-authority", root.file, "--tls-server-name", "api.corp.test"],
        ...["--client-certificate", alice.file, "--client-key", join(folder, "alice.key")],
      ],
    },
    { client: "alice", serverName: "api.corp.test" },
  ],
};

it.each(Object.keys(ACCEPTED))("connects as kubectl does: %s", async (name) => {
  const [setUp, expected] = ACCEPTED[name];
  const prepared = prepare(setUp);
  const [theirs, ours] = await Promise.all([kubectl(prepared), wavegate(prepared)]);
  expect(ours).toEqual(theirs);
  expect(ours).toMatchObject(expected);
});

it.each([
  [{ cluster: { server: `${local()}/k8s/clusters/c-1/?a=b` } }, "/k8s/clusters/c-1"],
  [{ flags: ["--cluster", "other"] }, "/other"],
])("keeps the path of a server: %j", async (setUp, path) => {
  const prepared = prepare(setUp);
  // `get --raw` drops the server's path, and `version` does not.
  const { stdout } = await promisify(execFile)("kubectl", [...prepared.flags, "version", "-o=json"], prepared);
  expect(JSON.parse(stdout).serverVersion.platform).toBe(`${path}/version`);
  expect(await wavegate(prepared)).toMatchObject({ path: `${path}/seen` });
});

it.each([
  ["another authority", { cluster: { "certificate-authority": "stranger.crt" } }, /certificate/],
  [
    "the system's authority, when the kubeconfig names one",
    { cluster: { "certificate-authority": "stranger.crt" }, env: { SSL_CERT_FILE: root.file } },
    /certificate/,
  ],
  ["no authority", { cluster: NO_CA }, /certificate/],
  ["another name", { cluster: { "tls-server-name": "other.corp.test" } }, /other.corp.test/],
  ["another name behind SOCKS", { cluster: { server: `https://b.test:${ports.http1}`, "proxy-url": SOCKS } }, /b.test/],
  [
    "a proxy's refusal",
    { cluster: { "proxy-url": `http://me:wrong@${PROXY}` } },
    `${PROXY} gave no connection: HTTP 407`,
  ],
  ["a proxy of no known kind", { cluster: { "proxy-url": "ftp://me:canary@a" } }, /proxy-url is not an http/],
  ["a missing file", { cluster: { "certificate-authority": "absent.crt" } }, /absent.crt, cannot be read/],
  ["an unknown user", { flags: ["--user=typo"] }, 'no user "typo". Its users: test, other.'],
  [
    "a missing plugin",
    { user: { exec: { ...plugin({}), command: "no-such-plugin", installHint: "Ask Ops for it." } } },
    "no-such-plugin failed. It is not installed. Ask Ops for it.",
  ],
  [
    "a plugin's stray words",
    { user: { exec: plugin({}, () => "{ canary") } },
    /printed no ExecCredential with a token/,
  ],
  ["a prompt with no terminal", { user: { exec: { ...plugin({}), interactiveMode: "Always" } } }, /not a terminal/],
  ["a provider that is gone", { user: { "auth-provider": { name: "gcp" } } }, /gke-gcloud-auth-plugin/],
])("refuses as kubectl does: %s", async (_, setUp, cause) => {
  const prepared = prepare(setUp);
  await Promise.all([
    expect(kubectl(prepared)).rejects.toMatchObject({ code: 1 }),
    expect(wavegate(prepared)).rejects.toThrow(cause),
  ]);
});

// Go sends 0.0.0.0 to a proxy, and without one the system takes it for this machine.
it.each([
  ["*", true],
  ["example.com, 0.0.0.0", true],
  ["0.0.0.0/8", true],
  [`0.0.0.0:${ports.http2}`, true],
  ["0.0.0.0:1,.0.0,10.0.0.0/8,not/a/range,", false],
])("reads NO_PROXY=%s for an address as kubectl does", async (no_proxy, isDirect) => {
  const cluster = { server: `https://0.0.0.0:${ports.http2}`, "tls-server-name": "api.corp.test" };
  const prepared = prepare({ cluster, env: { HTTPS_PROXY: PROXY, no_proxy } });
  const seen = await Promise.all([kubectl(prepared), wavegate(prepared)]);
  expect(seen.map((each) => !each.via)).toEqual([isDirect, isDirect]);
});

it("runs a plugin once, and again when its token has expired", async () => {
  const status = '{"token":"%s","expirationTimestamp":"2999-01-01T00:00:00Z"}';
  const ask = clientFor(
    prepare({ user: { exec: { command: "sh", args: ["-c", `printf '{"status":${status}}' $$`] } } }),
  );
  const first = await ask();
  try {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2998-01-01") });
    expect(await ask()).toEqual(first);
    vi.setSystemTime(new Date("2999-02-01"));
    expect(await ask()).not.toEqual(first);
  } finally {
    vi.useRealTimers();
  }
});

describe("an expired OIDC token", async () => {
  const jwt = (claims) =>
    ["{}", JSON.stringify(claims), "x"].map((part) => Buffer.from(part).toString("base64url")).join(".");
  const FRESH = jwt({ exp: 4e9 });
  const spent = new Set();
  const port = await listen(
    createServer(tls, async (request, response) => {
      const form = new URLSearchParams(await text(request));
      const answer = (status, body) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
      if (request.method === "GET") return answer(200, { token_endpoint: `${local(port)}/token` });
      const token = form.get("refresh_token");
      const isClient = token.startsWith("form")
        ? form.get("client_secret") === "s+t"
        : request.headers.authorization === `Basic ${base64("cli:s%2Bt")}`;
      if (!isClient || spent.has(token)) return answer(400, { error: "invalid_grant" });
      if (!token.startsWith("once")) return answer(200, { access_token: "a", id_token: FRESH });
      spent.add(token);
      answer(200, { access_token: "a", id_token: jwt({ exp: 2, token }), refresh_token: `${token}+` });
    }),
  );
  function withToken(refreshToken, env) {
    const client = { "client-id": "cli", "client-secret": "s+t", "id-token": jwt({ exp: 1 }) };
    const issuer = { "idp-issuer-url": local(port), "idp-certificate-authority": middle.file };
    const config = { ...client, ...issuer, "refresh-token": refreshToken };
    return prepare({ user: { "auth-provider": { name: "oidc", config } }, env });
  }

  it.each(["header", "form"])("is renewed, with the client in the %s, and the kubeconfig stays", async (token) => {
    const prepared = withToken(token);
    const before = readFileSync(prepared.env.KUBECONFIG, "utf8");
    const ours = await wavegate(prepared);
    expect(readFileSync(prepared.env.KUBECONFIG, "utf8")).toBe(before);
    expect(ours).toMatchObject(bearer(FRESH));
    expect(ours).toEqual(await kubectl(prepared));
  });

  it("is renewed in the next run too, when a refresh token works only once", async () => {
    const told = vi.spyOn(console, "error").mockImplementation(() => {});
    const env = { WAVEGATE_STATE_DIR: join(folder, "state") };
    await wavegate(withToken("once", env));
    vi.resetModules();
    const { oidcLogin } = await import("./login/oidc-provider");
    const { user } = findContext(undefined, undefined, withToken("once").env);
    expect((await oidcLogin(user["auth-provider"].config, env)).authorization).toContain(
      jwt({ exp: 2, token: "once+" }),
    );
    expect(told.mock.calls).toEqual([[expect.stringContaining("kubectl may need a new login")]]);
    const kept = join(folder, "state/refresh-tokens");
    expect(readdirSync(kept).map((file) => statSync(join(kept, file)).mode & 0o777)).toEqual([0o600]);
    const elsewhere = { WAVEGATE_STATE_DIR: join(folder, "elsewhere") };
    await expect(wavegate(withToken("once", elsewhere))).rejects.toThrow("(invalid_grant). Log in again.");
    told.mockRestore();
  });
});
