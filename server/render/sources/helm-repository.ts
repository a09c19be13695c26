import { itemsAt, textsAt, valueAt } from "@/lib/model/kube";
import { decodeText } from "@/lib/yaml/decode";
import { loadYaml } from "@/lib/yaml/documents";
import { withoutLastSlashes } from "@/server/git/git-url";
import { Unavailable } from "../contents";
import { LIMITS } from "../limits";
import type { Memo } from "../memo";
import { storedHelmRepository } from "./credentials";
import { download, webUrl, type Network } from "./download";
import { newestMatching } from "./versions";

export interface ChartName {
  repository: string;
  name: string;
  /** A version or a range. Absent: the newest. */
  version?: string;
}

function parseIndex(bytes: Buffer, host: string): unknown {
  try {
    return loadYaml(decodeText(bytes), { maxCharacters: LIMITS.downloadBytes });
  } catch {
    throw new Unavailable(`${host} did not answer with a chart index.`);
  }
}

/** A chart's archive from a classic Helm repository. `once` spares a second download of its index. */
export async function downloadChart(network: Network, chart: ChartName, once: Memo): Promise<Buffer> {
  const stored = network.anonymous ? undefined : storedHelmRepository(chart.repository);
  const base = webUrl(`${withoutLastSlashes(stored?.url ?? chart.repository)}/`);
  const headers = stored?.authorization ? { authorization: stored.authorization } : {};
  const index = await once.get(`index ${network.anonymous} ${base.href}`, async () =>
    parseIndex(await download(network, webUrl("index.yaml", base), headers), base.host),
  );
  const releases = new Map(itemsAt(index, "entries", chart.name).map((e) => [String(valueAt(e, "version")), e]));
  const version = newestMatching([...releases.keys()], chart.version || "*");
  const [address] = textsAt(releases.get(version ?? ""), "urls");
  if (!address) throw new Unavailable(`${base.host} has no chart ${chart.name} at version ${chart.version || "*"}.`);
  const url = webUrl(address, base);
  return download(network, url, url.origin === base.origin ? headers : {});
}
