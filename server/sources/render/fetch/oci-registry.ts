import { createHash } from "node:crypto";
import { RE2JS } from "re2js";
import { itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { bodyOf, download, get, NotFound, send, webUrl, type Network } from "@/server/base/network/download";
import { withoutCredentials } from "@/server/base/network/git-url";
import { endpointOf, forRepository } from "@/server/base/network/network-policy";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { isExactVersion, newestMatching } from "@/lib/base/version-range";
import { registryLogin, type RegistryLogin } from "./credentials";

const REFERENCE = /^(?:oci:\/\/)?([\w.-]+(?::\d+)?)((?:\/[a-z\d][\w.-]*)+)\/*$/i;
const TAG = /^\w[\w.+-]{0,127}$/;
const WILDCARD = /^(v?\d+(\.\d+)?\.)?x(\.x){0,2}$/i;
const SHORT_VERSION = /^v?\d+(\.\d+)?$/;
const CHART_TYPE = "application/vnd.cncf.helm.config.v1+json";
const DIGEST = /^sha256:[\da-f]{64}$/;
const LOOPBACK = /^(localhost|127\.0\.0\.1)(:\d+)?$/;
const MANIFEST_TYPES =
  "application/vnd.oci.image.manifest.v1+json,application/vnd.docker.distribution.manifest.v2+json";
const MAX_TAG_PAGES = 50;

/** How a source picks among an artifact's tags and layers. */
export interface OciSelection {
  /** The revision is a range, whatever it looks like. It takes only tags in which this regular expression is found. */
  tagFilter?: string;
  mediaType?: string;
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new Unavailable("The registry did not answer with JSON.");
  }
}

/** One repository in an OCI registry. */
class Repository {
  #authorization: string | undefined;

  constructor(
    private readonly network: Network,
    private readonly base: URL,
  ) {}

  async #askForToken(realm: URL, wanted: [string, string][], login: RegistryLogin = {}): Promise<Buffer> {
    const { authorization, identityToken } = login;
    if (identityToken) {
      const grant = { grant_type: "refresh_token", refresh_token: identityToken, client_id: "wavegate" };
      return bodyOf(
        await send(this.network, realm, {}, new URLSearchParams([...wanted, ...Object.entries(grant)])),
        realm,
      );
    }
    for (const [key, value] of wanted) realm.searchParams.set(key, value);
    return download(this.network, realm, authorization ? { authorization } : {});
  }

  async #signIn(challenge: string): Promise<string | undefined> {
    const stored = this.network.anonymous ? undefined : await registryLogin(this.base.host);
    const fields = new Map(
      [...challenge.matchAll(/\b(\w+)="([^"]*)"/g)].map(([, key = "", value = ""]) => [key, value]),
    );
    if (!/^bearer/i.test(challenge)) return stored?.authorization;
    const realm = webUrl(fields.get("realm") ?? "");
    const wanted = [...fields].filter(([key]) => key === "service" || key === "scope");
    const answer = parseJson(await this.#askForToken(realm, wanted, stored));
    return `Bearer ${textAt(answer, "token") ?? textAt(answer, "access_token") ?? ""}`;
  }

  async read(path: string, accept = "*/*"): Promise<{ body: Buffer; next?: string }> {
    const url = new URL(path, this.base);
    const ask = () =>
      get(this.network, url, { accept, ...(this.#authorization && { authorization: this.#authorization }) });
    let reply = await ask();
    if (reply.status === 401) {
      this.#authorization = await this.#signIn(String(reply.headers["www-authenticate"]));
      reply = await ask();
    }
    return { body: bodyOf(reply, url), next: /<[^<>?]*(\?[^<>]*)>/.exec(String(reply.headers.link))?.[1] };
  }

  async tags(): Promise<string[]> {
    const tags: string[] = [];
    for (let query: string | undefined = "", page = 0; query !== undefined && page < MAX_TAG_PAGES; page++) {
      const { body, next }: { body: Buffer; next?: string } = await this.read(`tags/list${query}`);
      for (const tag of textsAt(parseJson(body), "tags")) tags.push(tag);
      query = next;
    }
    return tags;
  }
}

/** A tag cannot hold `+`, so Helm writes it as `_`. */
async function referenceFor(repository: Repository, revision: string, tagFilter?: string): Promise<string | undefined> {
  const isTag = tagFilter === undefined && TAG.test(revision) && !WILDCARD.test(revision);
  return isTag || DIGEST.test(revision) ? revision.replace("+", "_") : newestTag(repository, revision, tagFilter);
}

function compileFilter(tagFilter: string): RE2JS {
  try {
    return RE2JS.compile(tagFilter);
  } catch {
    throw new Broken(`The filter for tags, ${tagFilter}, is no regular expression.`);
  }
}

async function newestTag(repository: Repository, range: string, tagFilter = ""): Promise<string | undefined> {
  const filter = compileFilter(tagFilter);
  const tags = (await repository.tags()).filter((tag) => TAG.test(tag) && filter.matcher(tag).find());
  const versions = tags.map((tag) => tag.replace("_", "+"));
  // Registries also hold floating tags such as `2` and `2.0`, which no range takes.
  return newestMatching(versions.filter(isExactVersion), range)?.replace("+", "_");
}

/** Flux takes a chart's version `2.0` for a range, unless a tag has that name. An artifact's tag is only a tag. */
async function manifestAt(repository: Repository, reference: string): Promise<unknown> {
  const read = async (name: string) => parseJson((await repository.read(`manifests/${name}`, MANIFEST_TYPES)).body);
  try {
    return await read(reference);
  } catch (error) {
    if (!SHORT_VERSION.test(reference) || !(error instanceof NotFound)) throw error;
    const newest = await newestTag(repository, reference);
    const manifest = newest && (await read(newest));
    if (textAt(manifest, "config", "mediaType") === CHART_TYPE) return manifest;
    throw error;
  }
}

export function isFixedReference(revision: string): boolean {
  return DIGEST.test(revision) || isExactVersion(revision);
}

/** The selected layer of an artifact, or else its first tar layer. `revision` is a tag, a digest or a version range. */
export async function downloadLayer(
  network: Network,
  url: string,
  revision: string,
  { tagFilter, mediaType }: OciSelection = {},
): Promise<Buffer> {
  const [, registry, name] = REFERENCE.exec(url) ?? [];
  if (!registry) throw new Unavailable(`${withoutCredentials(url)} is not an OCI repository.`);
  const host = registry === "docker.io" ? "registry-1.docker.io" : registry;
  const base = webUrl(`${LOOPBACK.test(host) ? "http" : "https"}://${host}/v2${name}/`);
  const repository = new Repository(forRepository(network, url, endpointOf(base)), base);
  const reference = await referenceFor(repository, revision, tagFilter);
  if (!reference) throw new Unavailable(`${url} has no tag that fits ${revision}.`);
  const manifest = await manifestAt(repository, reference);
  const layers = itemsAt(manifest, "layers");
  const layer = mediaType
    ? layers.find((entry) => entry.mediaType === mediaType)
    : (layers.find((entry) => textAt(entry, "mediaType")?.includes("tar")) ?? layers[0]);
  const digest = textAt(layer, "digest") ?? "";
  if (!DIGEST.test(digest)) throw new Unavailable(`${url} at ${reference} has no layer of type ${mediaType ?? "tar"}.`);
  const { body } = await repository.read(`blobs/${digest}`);
  if (`sha256:${createHash("sha256").update(body).digest("hex")}` === digest) return body;
  throw new Unavailable(`${url} sent a layer that does not match its digest.`);
}
