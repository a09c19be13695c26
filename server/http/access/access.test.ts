import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { listen } from "../listen";
import { ROUTES } from "../routes";
import { send } from "@/e2e/support/http/client";
import { viewerIn } from "@/lib/view/viewer";
import { openAccess } from "./access";

const TOKEN = "access-token-for-this-test";
const WALLBOARD_TOKEN = "wallboard-token-for-this-test";
const TOKENS = { WAVEGATE_TOKEN: TOKEN, WAVEGATE_WALLBOARD_TOKEN: WALLBOARD_TOKEN };
const GROUPS = `version: 1
groups:
  platform: all
  shop: { projects: [shop] }
  data: { namespaces: ["data-*"] }
  équipe: { namespaces: [2024] }
`;

const OIDC = `version: 1
oidc:
  issuer: https://id.example.com
  clientId: wavegate
  url: https://wavegate.example.com`;

const folder = mkdtempSync(join(tmpdir(), "wavegate-access-"));
const servers = [];
afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await Promise.all(servers.splice(0).map((server) => server.close()));
});
afterAll(() => rmSync(folder, { recursive: true }));

function accessFile(text) {
  writeFileSync(join(folder, "access.yaml"), text);
  return join(folder, "access.yaml");
}

const open = (options, env) => openAccess(options, { WAVEGATE_STATE_DIR: folder, ...env });

/** Behind the guard, it tells which viewer and path got through. Its event stream never ends. */
async function start(options = {}, env = {}) {
  const access = await open({ port: 0, ...options }, env);
  const server = await listen({ port: 0 }, access, async (request, response) => {
    if (request.url.endsWith("?for=ever")) return void response.write("event");
    const viewer = viewerIn(new Headers(request.headers));
    response.end(JSON.stringify({ viewer, path: request.url, csp: request.headers["content-security-policy"] }));
  });
  servers.push(server);
  const get = (path, sent) => send(server.url, path, sent);
  async function scopeOf(sent, path = "/api/v1/estate") {
    const { status, body } = await get(path, sent);
    return JSON.parse(body).viewer?.scope ?? status;
  }
  async function stream(sent) {
    const { body } = await fetch(`${server.url}/api/v1/events?for=ever`, sent);
    const state = { isCut: false };
    body.pipeTo(new WritableStream()).catch(() => (state.isCut = true));
    return state;
  }
  return Object.assign(get, { access, scopeOf, stream });
}

const SOON = { timeout: 30_000 };
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });
const signedOn = (groups) => ({ headers: { "x-forwarded-user": "someone", "x-forwarded-groups": groups } });
const form = (token) => ({ method: "POST", body: `token=${token}` });
const withCookie = (answer) => ({ headers: { cookie: `a=b; ${answer.headers["set-cookie"][0].split(";")[0]}` } });

function filesInApp(name) {
  return readdirSync("app", { recursive: true })
    .map((file) => `/${file}`.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(`/${name}`))
    .map((file) => file.slice(0, -name.length - 1).replace(/\/\([^)]*\)/g, "") || "/");
}

describe("every route", () => {
  // The statuses for: no sign-in, the wallboard token, a limited group, the access token.
  const ANYONE = [200, 200, 200, 200];
  const WALLBOARD = [401, 200, 200, 200];
  const VIEWERS = [401, 403, 200, 200];
  const UNLIMITED = [401, 403, 403, 200];
  const EXPECTED = {
    "/healthz": ANYONE,
    "/readyz": ANYONE,
    "/metrics": VIEWERS,
    "/api/v1/wallboard": WALLBOARD,
    "/api/v1/syncs": VIEWERS,
    "/api/v1/timeline": VIEWERS,
    "/api/v1/leaks": VIEWERS,
    "/api/v1/estate": VIEWERS,
    "/api/v1/unit": VIEWERS,
    "/api/v1/findings": VIEWERS,
    "/api/v1/health-checks": VIEWERS,
    "/api/v1/search": VIEWERS,
    "/api/v1/manifest": VIEWERS,
    "/api/v1/events": VIEWERS,
    "/api/v1/openapi.json": VIEWERS,
    "/api/v1/revisions": UNLIMITED,
    "/api/v1/fix": UNLIMITED,
    "/api/v1/rehearsal": UNLIMITED,
    "/api/v1/rehearsal/unit": UNLIMITED,
    "/api/v1/review": UNLIMITED,
    "/api/v1/review/unit": UNLIMITED,
  };
  // In place of a page, the wallboard token gets the sign-in form.
  const pageStatuses = (path) => (path === "/wallboard" ? WALLBOARD : [401, 401, 200, 200]);

  it("is listed here, and app/ has no handler outside the table", () => {
    expect(ROUTES.map((route) => route.path).sort()).toEqual(Object.keys(EXPECTED).sort());
    const outsideApi = Object.keys(EXPECTED).filter((path) => !path.startsWith("/api/"));
    expect(filesInApp("route.ts").sort()).toEqual(["/api/[...path]", ...outsideApi].sort());
  });

  it("opens to those it is for, and so does every page", async () => {
    const get = await start({ trustedProxies: ["127.0.0.1"], accessFile: accessFile(GROUPS) }, TOKENS);
    const pages = [...filesInApp("page.tsx"), "/no-such-page"];
    expect(pages).toEqual(expect.arrayContaining(["/", "/wallboard"]));
    const expected = {
      ...EXPECTED,
      ...Object.fromEntries(pages.map((path) => [path, pageStatuses(path)])),
      "/_next/static/chunks/a.js": WALLBOARD,
      "/api/v1/no-such-route": VIEWERS,
    };
    const got = {};
    for (const path of Object.keys(expected)) {
      const callers = [{}, bearer(WALLBOARD_TOKEN), signedOn("shop"), bearer(TOKEN)];
      got[path] = (await Promise.all(callers.map((caller) => get(path, caller)))).map(({ status }) => status);
      expect((await get(path, { ...bearer(TOKEN), method: "DELETE" })).status).toBe(405);
    }
    expect(got).toEqual(expected);
  });

  it("is judged by the path that it is served under", async () => {
    const get = await start({}, TOKENS);
    for (const path of ["/healthz/../api/v1/estate", "/_next/static/%2e%2e/../api/v1/estate", "//api//v1/estate"]) {
      expect((await get(path, bearer(WALLBOARD_TOKEN))).status).toBe(403);
      expect(JSON.parse((await get(path, bearer(TOKEN))).body).path).toBe("/api/v1/estate");
    }
  });
});

describe("starting", () => {
  it("needs a choice anywhere but on loopback", async () => {
    for (const host of ["0.0.0.0", "::", "192.0.2.1", "example.com"])
      await expect(open({ host, port: 0 }, {})).rejects.toThrow(/Refusing to listen.*--no-auth/s);
    for (const host of [undefined, "localhost", "127.0.0.2", "::1"]) await open({ host, port: 0 }, {});
    await open({ host: "0.0.0.0", port: 0, noAuth: true }, {});
    await open({ host: "0.0.0.0", port: 0, trustedProxies: ["10.0.0.0/8"] }, {});
    await open({ host: "0.0.0.0", port: 0 }, TOKENS);
  });

  it.each([
    [{}, { WAVEGATE_TOKEN: "" }, /at least 16 characters/],
    [{ noAuth: true }, TOKENS, /--no-auth cannot be used/],
    [{}, { WAVEGATE_WALLBOARD_TOKEN: WALLBOARD_TOKEN }, /limits nothing/],
    [{}, { ...TOKENS, WAVEGATE_WALLBOARD_TOKEN: TOKEN }, /must differ/],
    [{ trustedProxies: ["10.0.0.0/33"] }, {}, /not an IP address or a CIDR range/],
    [{ trustedProxies: ["0.0.0.0/0"] }, {}, /anyone claim to be anyone/],
  ])("refuses %j with %j", async (options, env, message) => {
    await expect(open({ port: 0, ...options }, env)).rejects.toThrow(message);
  });

  it.each([
    [GROUPS, /no proxy is trusted/],
    ["version: 1\ngroups:\n  shop: { project: [shop] }", /access.yaml:3: groups.shop/],
    ["version: 1\ngroups:\n  shop: {}", /access.yaml:3: groups.shop: /],
    ["version: 1\ngroups: [", /access.yaml:2: This is not valid YAML/],
    ["version: 1\ngroups:\n  a: all\n  a: { projects: [b] }", /access.yaml:4: .*unique/],
    // Read as absent, either of these would let everyone see everything.
    ["version: 1\ngroups:\n", /access.yaml:2: groups: /],
    ["version: 1\nGroups:\n  a: all", /access.yaml:\d: Groups: /],
    [OIDC, /say who may look/],
    [`${OIDC}\n  caFile: absent.crt\neveryone: all`, /absent.crt holds no certificate/],
    [OIDC.replace("https://id", "http://id"), /access.yaml:3: oidc.issuer: give the provider's https address/],
    [`${OIDC}/waves`, /access.yaml:5: oidc.url: .* no path/],
    [`${OIDC}\n  clientSecret: hush`, /^(?!.*hush).*access.yaml:6: oidc.clientSecret/],
    ["version: 1\nwallboard:\n", /access.yaml:2: wallboard: /],
    ["version: 1\ngroups:\n  a: { projects: [*-dev] }", /in quotes/],
  ])("names the mistake in %j", async (text, message) => {
    await expect(open({ port: 0, accessFile: accessFile(text) }, {})).rejects.toThrow(message);
  });
});

it("quotes no part of the access file in a warning of Node's", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  await expect(open({ port: 0, accessFile: accessFile("version: 1\n[a]: b") }, {})).rejects.toThrow("access.yaml");
  expect(warn).not.toHaveBeenCalled();
  warn.mockRestore();
});

describe("on loopback", () => {
  it.each([
    [{ host: "localhost:1" }, 200],
    [{ host: "[::1]:1" }, 200],
    [{ host: "wavegate.example.com" }, 200],
    [{ host: "rebound.example.com" }, 403],
    [{ host: "localhost.example.com" }, 403],
    [{ host: "localhost:1", origin: "http://localhost:1" }, 200],
    [{ host: "localhost:1", origin: "http://localhost:2" }, 403],
    [{ origin: "null" }, 403],
    [{ "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" }, 403],
    [{ "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" }, 200],
  ])("answers %j with %i", async (headers, status) => {
    const get = await start({ publicHosts: ["https://Wavegate.example.com/"] });
    expect((await get("/api/v1/estate", { headers })).status).toBe(status);
  });

  it("gives each answer a nonce of its own, and tells Next the same", async () => {
    const get = await start();
    const [first, second] = [await get("/"), await get("/")];
    expect(first.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'nonce-[\w+/]{24}' /);
    expect(first.headers["content-security-policy"]).toBe(JSON.parse(first.body).csp);
    expect(first.headers["content-security-policy"]).not.toBe(second.headers["content-security-policy"]);
  });
});

describe("a token", () => {
  it("signs a browser in until the session or the token ends", async () => {
    const get = await start({}, TOKENS);
    expect((await get("/waves?unit=a")).body).toContain('<form method="post">');
    expect((await get("/", form("wrong"))).headers["set-cookie"]).toBeUndefined();

    const signedIn = await get("/waves?unit=a", form(TOKEN));
    expect(signedIn.headers.location).toBe("/waves?unit=a");
    expect(signedIn.headers["set-cookie"][0]).toMatch(/HttpOnly; SameSite=Lax$/);
    expect(signedIn.headers["set-cookie"][0]).not.toContain(TOKEN);
    const restarted = await start({}, TOKENS);
    expect((await restarted("/api/v1/estate", withCookie(signedIn))).status).toBe(200);
    const rotated = await start({}, { WAVEGATE_TOKEN: `${TOKEN}-2` });
    expect((await rotated("/api/v1/estate", withCookie(signedIn))).status).toBe(401);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * 86_400_000 });
    expect((await get("/api/v1/estate", withCookie(signedIn))).status).toBe(401);
  });

  it("signs out for good, which ends that session's streams and no other's", async () => {
    const get = await start({}, TOKENS);
    const [mine, theirs] = [withCookie(await get("/", form(TOKEN))), withCookie(await get("/", form(TOKEN)))];
    const [myStream, theirStream] = [await get.stream(mine), await get.stream(theirs)];
    await get("/auth/sign-out", mine);
    await get("/auth/sign-out", { method: "POST", headers: { ...mine.headers, origin: "https://example.com" } });
    expect(await get.scopeOf(mine)).toBe("unlimited");

    expect((await get("/auth/sign-out", { ...mine, method: "POST" })).body).toContain("You are signed out");
    await vi.waitFor(() => expect([myStream.isCut, theirStream.isCut]).toEqual([true, false]), SOON);
    for (const server of [get, await start({}, TOKENS)])
      expect([await server.scopeOf(mine), await server.scopeOf(theirs)]).toEqual([401, "unlimited"]);
    const kept = readdirSync(join(folder, "sessions")).map(
      (name) => name + readFileSync(join(folder, "sessions", name)),
    );
    expect(kept.join()).not.toContain(theirs.headers.cookie.split("=").at(-1));
  });

  it("signs in where nothing can be written", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    const get = await start({}, { ...TOKENS, WAVEGATE_STATE_DIR: accessFile("") });
    expect(await get.scopeOf(withCookie(await get("/", form(TOKEN))))).toBe("unlimited");
    expect(log).toHaveBeenCalledWith(expect.stringContaining("will not outlast a restart"));
  });

  it.each([
    [`/wallboard?token=${TOKEN}&project=a`, "/wallboard?project=a"],
    ["/wallboard?token=stale&token=too", "/wallboard"],
    [`/waves?token=${TOKEN}`, "/waves"],
  ])("leaves the address %s, which signs nobody in", async (path, location) => {
    const get = await start({}, TOKENS);
    const answer = await get(path);
    expect(answer.headers.location).toBe(location);
    const page = await get(location, withCookie(answer));
    expect(page).toMatchObject({ status: 401, body: expect.stringContaining("is not the wallboard token") });
  });

  it("for the wallboard is limited as a group is, outlasts the state folder, and can sign out", async () => {
    const options = { accessFile: accessFile("version: 1\nwallboard: { projects: [shop] }") };
    const screen = withCookie(await (await start(options, TOKENS))(`/wallboard?token=${WALLBOARD_TOKEN}`));
    const env = { ...TOKENS, WAVEGATE_STATE_DIR: join(folder, "new") };
    const get = await start(options, env);
    for (const sent of [screen, bearer(WALLBOARD_TOKEN)])
      expect(await get.scopeOf(sent, "/api/v1/wallboard")).toEqual([{ projects: ["shop"] }]);
    await get("/auth/sign-out", { ...screen, method: "POST" });
    expect(await (await start(options, env)).scopeOf(screen, "/api/v1/wallboard")).toBe(401);
  });

  it("never redirects to another site", async () => {
    const get = await start({}, TOKENS);
    for (const path of ["//example.com/", "/\\example.com/"])
      expect((await get(path, form(TOKEN))).headers.location).toBe("/example.com/");
  });

  it("in the wallboard's link opens the wallboard alone", async () => {
    const get = await start({}, TOKENS);
    const signedIn = await get(`/wallboard?project=shop&token=${WALLBOARD_TOKEN}`);
    expect(signedIn.headers.location).toBe("/wallboard?project=shop");
    const { cookie } = withCookie(signedIn).headers;
    expect((await get("/wallboard", { headers: { cookie } })).status).toBe(200);
    expect((await get("/api/v1/manifest", { headers: { cookie } })).status).toBe(403);
    const renamed = cookie.replace("wavegate_wallboard", "wavegate_session");
    expect((await get("/api/v1/manifest", { headers: { cookie: renamed } })).status).toBe(401);
  });
});

describe("a sign-on proxy", () => {
  it("is believed only from its own address", async () => {
    const get = await start({ trustedProxies: ["192.0.2.0/24"] });
    const headers = { ...signedOn("platform").headers, "x-forwarded-for": "192.0.2.1" };
    expect((await get("/api/v1/estate", { headers })).status).toBe(401);
  });

  it("gives a viewer what any of their groups may see, whatever else they claim", async () => {
    const get = await start({ trustedProxies: ["127.0.0.0/8"], accessFile: accessFile(GROUPS) });
    const scopeOf = async (groups) => {
      const headers = { ...signedOn(groups).headers, "x-wavegate-viewer": '{"scope":"unlimited"}' };
      const { status, body } = await get("/api/v1/estate", { headers });
      return JSON.parse(body).viewer?.scope ?? status;
    };
    expect(await scopeOf("data, other,shop")).toEqual([{ projects: ["shop"] }, { namespaces: ["data-*"] }]);
    expect(await scopeOf(Buffer.from("équipe").toString("latin1"))).toEqual([{ namespaces: ["2024"] }]);
    expect(await scopeOf("shop,platform")).toBe("unlimited");
    expect(await scopeOf("other,constructor")).toBe(403);
  });
});

describe("the access file", () => {
  const PROXIED = { trustedProxies: ["127.0.0.1"] };
  const SHOP = [{ projects: ["shop"] }];

  it("is followed, and a viewer whose access changes loses their stream", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const get = await start({ ...PROXIED, accessFile: accessFile(GROUPS) });
    const [shop, data] = [await get.stream(signedOn("shop")), await get.stream(signedOn("data"))];
    accessFile(GROUPS.replace("[shop]", "[till]"));
    await vi.waitFor(() => expect([shop.isCut, data.isCut]).toEqual([true, false]), SOON);
    expect(await get.scopeOf(signedOn("shop"))).toEqual([{ projects: ["till"] }]);
  });

  it.each([
    [`${GROUPS}  broken: [`, /access.yaml:7: This is not valid YAML/],
    ["", /must hold one map/],
    ["version: 1\n", /groups are gone/],
    [`${GROUPS}proxy: { addresses: [0.0.0.0/0] }`, /anyone claim/],
    [undefined, /does not exist/],
  ])("stays as it last was good after %j, says so once, and takes the mended one", async (text, message) => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    const get = await start({ ...PROXIED, accessFile: accessFile(GROUPS) });
    const settle = async () => [await get.access.follow(), await get.access.follow(), await get.access.follow()];
    if (text === undefined) rmSync(accessFile(""));
    else accessFile(text);
    await settle();
    expect([await get.scopeOf(signedOn("shop")), await get.scopeOf(signedOn("other"))]).toEqual([SHOP, 403]);
    expect(log.mock.calls).toEqual([[expect.stringMatching(message)]]);
    accessFile(`${GROUPS}everyone: { projects: [shop] }`);
    await settle();
    expect(await get.scopeOf(signedOn("other"))).toEqual(SHOP);
  });
});

describe("a page that refuses", () => {
  const PROXY = "version: 1\nproxy: { addresses: [127.0.0.1], signOutUrl: /out }\ngroups: { shop: all }";
  const WALLBOARD_ALONE = { WAVEGATE_WALLBOARD_TOKEN: WALLBOARD_TOKEN };

  it.each([
    [PROXY, WALLBOARD_ALONE, "/", {}, 401, /no proxy has named you/, /<input/],
    [PROXY, WALLBOARD_ALONE, "/wallboard", {}, 401, />Wallboard token</, /Access token/],
    [PROXY, {}, "/", signedOn("<b>,x"), 403, /as someone\. None of your groups has access: &#60;b&#62;, x\./, /<b>/],
    [PROXY, {}, "/", signedOn(""), 403, /named no groups/, /None of your/],
    [PROXY, {}, "/auth/sign-out", { ...signedOn("shop"), method: "POST" }, 200, /href="\/out"/, /are signed out/],
    [`${OIDC}\neveryone: all`, {}, "/waves?unit=a", {}, 401, /Sign in with id.example.com/, /token<|proxy/],
    [`${OIDC}\neveryone: all`, {}, "/auth/callback?code=a&state=b", {}, 400, /began in another browser/, /log has/],
    [`${OIDC}\neveryone: all`, TOKENS, "/", bearer(WALLBOARD_TOKEN), 401, /opens only the wallboard/, /groups/],
  ])("says what is true: %#", async (file, env, path, sent, status, said, unsaid) => {
    const page = await (await start({ accessFile: accessFile(file) }, env))(path, sent);
    expect(page).toMatchObject({ status, body: expect.stringMatching(said) });
    expect(page.body.slice(page.body.indexOf("<main>"))).not.toMatch(unsaid);
  });
});
