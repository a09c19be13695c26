import { decodeText } from "@/lib/base/yaml/decode";
import { loadYaml, type YamlError } from "@/lib/base/yaml/documents";
import { itemsAt, textsAt, valueAt } from "@/lib/model/kube";
import { LIMITS } from "@/server/base/limits";
import type { Memo } from "@/server/base/memo";
import { download, webUrl, type Network } from "@/server/base/network/download";
import { withoutLastSlashes } from "@/server/base/network/git-url";
import { endpointOf, forRepository } from "@/server/base/network/network-policy";
import { Unavailable } from "@/server/base/source-errors";
import { newestMatching } from "@/lib/base/version-range";
import { storedHelmRepository } from "./credentials";
import { downloadLayer, type OciSelection } from "./oci-registry";

export interface ChartName {
  repository: string;
  name: string;
  /** A version or a range. Absent: the newest. */
  version?: string;
  selection?: OciSelection;
}

/** The most YAML items in a chart index: as many as fit the largest download. */
const INDEX_ITEMS = 6_000_000;
const OCI_ADDRESS = /^(oci:\/\/([^/]+)\/[^:@]+)(?::([^@]+))?(?:@(.+))?$/;

function parseIndex(bytes: Buffer, host: string): unknown {
  try {
    return loadYaml(decodeText(bytes), { maxCharacters: LIMITS.downloadBytes, maxItems: INDEX_ITEMS });
  } catch (error) {
    throw new Unavailable(
      `${host} did not answer with a chart index that can be read: ${(error as YamlError).message}.`,
    );
  }
}

/** A chart's archive from a classic Helm repository. `memo` spares a second download of its index. */
export async function downloadChart(shared: Network, chart: ChartName, memo: Memo): Promise<Buffer> {
  const stored = shared.anonymous ? undefined : storedHelmRepository(chart.repository);
  const base = webUrl(`${withoutLastSlashes(stored?.url ?? chart.repository)}/`);
  const network = forRepository(shared, base.href, endpointOf(base));
  const headers = stored?.authorization ? { authorization: stored.authorization } : {};
  const index = await memo.get(`index ${network.anonymous} ${base.href}`, async () =>
    parseIndex(await download(network, webUrl("index.yaml", base), headers), base.host),
  );
  const releases = new Map(itemsAt(index, "entries", chart.name).map((e) => [String(valueAt(e, "version")), e]));
  const version = newestMatching([...releases.keys()], chart.version || "*");
  const [address] = textsAt(releases.get(version ?? ""), "urls");
  if (!address) throw new Unavailable(`${base.host} has no chart ${chart.name} at version ${chart.version || "*"}.`);
  const [, artifact, registry, tag, digest] = OCI_ADDRESS.exec(address) ?? [];
  // An index may name any registry, so the user's logins are used only for the index's own host.
  const anonymous = network.anonymous || registry !== base.host;
  if (artifact) return downloadLayer({ ...network, anonymous }, artifact, digest ?? tag ?? version ?? "*");
  const url = webUrl(address, base);
  return download(network, url, url.origin === base.origin ? headers : {});
}
