/** The settings of OIDC, and the ways that a sign-in fails. e2e/sign-in.spec.ts has the whole of it in a browser. */
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { CLIENT_SECRET, startOidcProvider } from "@/e2e/support/browser/oidc-provider";
import { issueCertificate } from "@/e2e/support/cluster/certificates";
import { freePorts } from "@/e2e/support/cluster/control-plane-processes";
import { scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { viewerIn } from "@/lib/view/viewer";
import { fetcher } from "@/server/base/connections/fetcher";
import { listen } from "../listen";
import { openAccess } from "./access";

const GROUPS = { shop: { projects: ["shop"] }, operator: "all", "sam@example.com": "all" };
const SHOP = [GROUPS.shop];

async function start(settings = {}, { secret = CLIENT_SECRET, isPrivate = false, publicIssuer = "" } = {}) {
  const folder = scratchFolder();
  const tls = isPrivate ? issueCertificate(folder, "id", { names: "IP:127.0.0.1" }) : undefined;
  const provider = await startOidcProvider({ sam: ["shop"] }, { tls, publicIssuer });
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  provider.register(url);
  const issuers = publicIssuer
    ? { issuer: publicIssuer, internalIssuer: provider.issuer }
    : { issuer: provider.issuer };
  const oidc = { ...issuers, clientId: "wavegate", url, ...settings };
  writeFiles(folder, { "access.yaml": { version: 1, oidc, groups: GROUPS } });
  const options = { port, accessFile: join(folder, "access.yaml") };
  const access = await openAccess(options, { WAVEGATE_STATE_DIR: folder, WAVEGATE_OIDC_CLIENT_SECRET: secret });
  const server = await listen(options, access, async (request, response) => {
    response.end(JSON.stringify({ ...viewerIn(new Headers(request.headers)), path: request.url }));
  });
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(async () => {
    vi.useRealTimers();
    log.mockRestore();
    provider.stop();
    await server.close();
  });

  const jar = new Map();
  const visited = [];
  const send = tls ? fetcher(tls.cert, {}) : fetch;
  /** Follows redirects as a browser would, and logs in where it is asked to. `alter` may change each address. */
  async function browse(address, alter = (each) => each, body = undefined) {
    visited.push(address);
    const target = alter(publicIssuer ? address.replace(publicIssuer, provider.issuer) : address);
    expect(new URL(target).hostname).toBe("127.0.0.1");
    const headers = { cookie: [...jar].map((pair) => pair.join("=")).join("; ") };
    const response = await send(target, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) jar.set(...cookie.split(";")[0].split("=", 2));
    const [location, text] = [response.headers.get("location"), await response.text()];
    if (location) return browse(new URL(location, target).href, alter);
    if (text.includes('name="login"')) return browse(address, alter, "login=sam");
    return response.ok ? JSON.parse(text) : { status: response.status, text };
  }
  const signIn = (next = "/", alter = undefined) =>
    browse(`${url}/auth/sign-in?${new URLSearchParams({ next })}`, alter);
  return { url, browse, signIn, visited, logged: () => log.mock.calls.join() };
}

it.each([
  ["a public client", { clientId: "public" }, { secret: "" }, SHOP],
  ["a private authority", { caFile: "id.crt" }, { isPrivate: true }, SHOP],
  ["groups at a path", { groupsClaim: "realm.roles" }, {}, "unlimited"],
])("signs in with %s", async (_, settings, setUp, scope) => {
  const { signIn } = await start(settings, setUp);
  expect(await signIn("/waves?unit=a")).toEqual({ scope, account: { name: "sam@example.com" }, path: "/waves?unit=a" });
});

it("asks the provider at its internal address, and sends the browser to its public one", async () => {
  const { signIn, visited } = await start({}, { publicIssuer: "https://id.example.test" });
  expect(await signIn()).toMatchObject({ scope: SHOP });
  expect(visited[1]).toMatch(/^https:\/\/id.example.test\/auth\?.*code_challenge_method=S256/);
});

it.each([
  ["a wrong secret", {}, { secret: "wrong" }, /invalid_client|refused the client/],
  ["an unknown authority", {}, { isPrivate: true }, /could not be reached: self.signed/],
])("logs the cause of %s", async (_, settings, setUp, cause) => {
  const { signIn, logged } = await start(settings, setUp);
  expect(await signIn()).toMatchObject({ status: 502, text: expect.stringContaining("Its log has the cause") });
  expect(logged()).toMatch(cause);
});

it("takes no address for a group unless it is verified", async () => {
  expect(await (await start({ groupsClaim: "email" })).signIn()).toMatchObject({ status: 403 });
});

it("takes only the answer to its own question, once, stays on its site, and ends the session in time", async () => {
  const { url, signIn, browse, visited } = await start({ sessionHours: 1 });
  for (const [from, to] of [
    [/&state=([\w-]+)/, "&state=$1x"],
    [/nonce=/, "nonce=x"],
    [/code_challenge=.{4}/, "code_challenge=aaaa"],
  ])
    expect(await signIn("/", (address) => address.replace(from, to))).toMatchObject({ status: 502 });
  expect(await browse(`${url}/`)).toMatchObject({ status: 401 });

  for (const next of ["//example.com", "/\\example.com", "https://example.com"])
    expect(await signIn(next)).toMatchObject({ scope: SHOP });
  expect(await browse(visited.findLast((address) => address.includes("/callback?")))).toMatchObject({ status: 400 });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_601_000 });
  expect(await browse(`${url}/`)).toMatchObject({ status: 401 });
});
