import type { Browser } from "@playwright/test";
import type { WallboardTile } from "@/lib/features/wallboard/views";
import type { Row } from "./row";

const UPDATES = 50_000;
/** Until the page's code is compiled and optimised, the heap grows for reasons that end. */
const WARM_UP = 3_000;

const TILE: Omit<WallboardTile, "id" | "name"> = {
  place: "retail",
  controller: "argocd",
  state: "failing",
  status: "wave 1 ran ahead",
  cause: "Wave 1 went ahead while the operator in wave 0 is not ready. ",
  rootCause: "Pod webhook: ImagePullBackOff",
  waves: (["passed-not-ready", "ran-ahead", "not-started"] as const).map((state, wave) => ({
    ...{ id: String(wave), phase: "Sync", wave, label: `Wave ${wave}` },
    ...{ size: 1, failed: 0, state },
  })),
};

/**
 * The real page, with its network and its pause taken out. It gets the server's own answer with new units, texts and
 * counts each time, and the next one only once it has drawn the last.
 */
const FEED = `
  const [realFetch, realTimeout] = [fetch, setTimeout];
  const channel = new MessageChannel();
  let answer, poll, reached, sent = 0, wanted = 0;

  window.fetch = async (...request) => {
    if (!String(request[0]).includes("/api/v1/wallboard")) return realFetch(...request);
    answer ??= await (await realFetch(...request)).json();
    const tile = ${JSON.stringify(TILE)};
    const tiles = Array.from({ length: ((sent >> 6) + 4) % 16 }, (_, index) => {
      const name = "unit-" + ((sent >> 2) + index);
      return { ...tile, id: name, name, since: Date.now() - sent, cause: tile.cause + (index === 0 ? sent : "") };
    });
    const causes = tiles.map(({ id, cause, since }) => ({ id, severity: "error", gist: cause, since, tiles: [id] }));
    const counts = { ...answer.counts, trouble: tiles.length, ready: 40 + (sent % 4) };
    const title = String(++sent);
    return Response.json({ ...answer, now: Date.now(), source: { state: "live" }, title, tiles, causes, counts });
  };

  window.setTimeout = (work, delay) => {
    if (delay !== 2000 || sent === 0) return realTimeout(work, delay);
    poll = work;
    channel.port2.postMessage(0);
    return 0;
  };

  channel.port1.onmessage = () => {
    if (document.querySelector("[data-wallboard] img + p")?.textContent !== String(sent)) channel.port2.postMessage(0);
    else if (sent < wanted) poll();
    else reached?.();
  };

  window.feedUntil = (count) => new Promise((resolve) => {
    [wanted, reached] = [count, resolve];
    channel.port2.postMessage(0);
  });`;

/** The board has the same number of tiles again after this many updates. */
const CYCLE = 1_024;
const wholeCycles = (count: number) => Math.ceil(count / CYCLE) * CYCLE;

/** The JavaScript heap and the DOM, after a full collection. */
export async function wallboardHeap(browser: Browser, url: string): Promise<Row[]> {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  try {
    await page.addInitScript(FEED);
    await page.goto(`${url}/wallboard`);
    await page.getByRole("img", { name: "Wavegate" }).waitFor();
    const devtools = await page.context().newCDPSession(page);
    const after = async (updates: number) => {
      await page.evaluate(`feedUntil(${updates})`);
      // What the DOM holds is freed by a second collection.
      for (let round = 0; round < 2; round++) await devtools.send("HeapProfiler.collectGarbage");
      const { usedSize } = await devtools.send("Runtime.getHeapUsage");
      return { heap: usedSize, nodes: (await devtools.send("Memory.getDOMCounters")).nodes };
    };
    const first = await after(wholeCycles(WARM_UP));
    const last = await after(wholeCycles(WARM_UP) + wholeCycles(UPDATES));
    return [
      { name: "The wallboard's heap, warm", value: first.heap / 2 ** 20, unit: "MB" },
      { name: "Its growth over 50,000 updates", value: (last.heap / first.heap - 1) * 100, target: 10, unit: "%" },
      { name: "DOM nodes that they left behind", value: last.nodes - first.nodes, unit: "" },
    ];
  } finally {
    await page.close();
  }
}
