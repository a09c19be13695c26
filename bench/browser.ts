import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Browser } from "@playwright/test";
import { startWavegate } from "@/e2e/support/browser/wavegate";
import type { KubeObject } from "@/lib/model/kube";
import config from "@/playwright.config";
import { synced } from "@/server/features/demo/objects/application";
import { namespace, object } from "@/server/features/demo/objects/object";
import { deployment, service } from "@/server/features/demo/objects/workloads";
import { timeLayouts } from "./browser-layout";
import { wallboardHeap } from "./browser-wallboard";
import type { Row } from "./row";

const SIZES = { small: 100, layout: 700, huge: 14_000 };
const WAVES = 5;

/** A synced Application of `size` resources. Each Deployment needs a ConfigMap, and a few are not ready. */
function unitOf(name: string, size: number, at: number): KubeObject[] {
  const waves = Array.from({ length: WAVES }, (_, wave): [number, KubeObject[]] => [wave, []]);
  for (let index = 0; index < size / 4; index++) {
    const identity = { name: `service-${index}`, namespace: name, at };
    const podSpec = {
      serviceAccountName: identity.name,
      volumes: [{ name: "settings", configMap: { name: identity.name } }],
    };
    const workload = { ...identity, podSpec, readyAt: index % 700 === 20 ? undefined : at };
    const wave = index % (WAVES - 1);
    waves[wave]?.[1].push(object("v1", "ConfigMap", identity), object("v1", "ServiceAccount", identity));
    waves[wave + 1]?.[1].push(service(workload), deployment(workload));
  }
  return [namespace(name, at), ...synced({ name, path: name, namespace: name, startedAt: at, waves })];
}

/** From the start of navigation, with an empty cache, until the graph is painted and the page answers again. */
async function open(browser: Browser, address: string) {
  const page = await browser.newPage({ viewport: config.use?.viewport });
  try {
    await page.addInitScript(`
      window.longest = 0;
      new PerformanceObserver((tasks) => {
        for (const task of tasks.getEntries()) longest = Math.max(longest, task.duration);
      }).observe({ type: "longtask" });
      window.usable = new Promise((resolve) => {
        const look = () => document.querySelector("[data-card]") ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
        requestAnimationFrame(look);
      });`);
    await page.goto(address);
    const usable = Number(await page.evaluate("usable"));
    await page.locator("[data-card][aria-expanded]").first().click();
    await page.locator("[data-card][aria-pressed]").nth(1).click();
    await page.getByRole("button", { name: "YAML" }).waitFor();
    await page.getByRole("button", { name: "Table" }).click();
    await page.getByRole("table").waitFor();
    return { usable, longest: Number(await page.evaluate("longest")) };
  } finally {
    await page.close();
  }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

async function measure(browser: Browser, url: string, runs: number): Promise<Row[]> {
  const id = (name: string) => `Application/argocd/${name}`;
  const rounds = [];
  // The first round warms the server.
  for (let round = 0; round <= runs; round++) {
    const small = await open(browser, `${url}/waves?unit=${id("small")}`);
    rounds.push({ small, huge: await open(browser, `${url}/waves?unit=${id("huge")}`) });
  }
  const kept = rounds.slice(1);
  const small = median(kept.map((round) => round.small.usable));
  const huge = median(kept.map((round) => round.huge.usable));
  const layouts = await timeLayouts(browser, await (await fetch(`${url}/api/v1/unit?id=${id("layout")}`)).text(), runs);
  const [ours, theirs] = [median(layouts.ours), median(layouts.dagre)];
  return [
    { name: "A unit of 100 resources is usable after", value: small, unit: "ms" },
    { name: "A unit of 14,000 resources is usable after", value: huge, unit: "ms" },
    { name: "14,000 resources against 100", value: huge / small, target: 2, unit: "×" },
    {
      name: "Longest task with 14,000 resources",
      value: median(kept.map((round) => round.huge.longest)),
      target: 200,
      unit: "ms",
    },
    { name: "Layout of 700 nodes", value: ours, unit: "ms" },
    { name: "dagre on the same nodes", value: theirs, unit: "ms" },
    { name: "Layout is faster than dagre by", value: theirs / ours, target: 50, atLeast: true, unit: "×" },
  ];
}

async function inChromium(run: (browser: Browser, url: string) => Promise<Row[]>): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-bench-"));
  const dump = join(folder, "cluster.json");
  const items = Object.entries(SIZES).flatMap(([name, size]) => unitOf(name, size, Date.now() - 3_600_000));
  writeFileSync(dump, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const server = await startWavegate(["serve", "--snapshot", dump, "--offline"]);
  try {
    const browser = await chromium.launch(config.use?.launchOptions);
    return await run(browser, server.url).finally(() => browser.close());
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Medians of five, in Chromium against the built CLI. */
export const benchBrowser = () => inChromium((browser, url) => measure(browser, url, 5));

export const benchWallboard = () => inChromium(wallboardHeap);
