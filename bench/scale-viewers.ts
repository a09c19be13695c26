import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import type { UnitView } from "@/lib/view/views";
import type { KubeObject } from "@/lib/model/kube";
import config from "@/playwright.config";
import { setStatus, type Plane } from "./scale-cluster";
import { readiness } from "./scale-estate";

/** Each fetches the estate and follows the events, but for the first, which never reads. Gives the way to stop. */
export async function connectViewers(url: string, count: number): Promise<() => void> {
  const streams: IncomingMessage[] = [];
  for (let index = 0; index < count; index++) {
    await (await fetch(`${url}/api/v1/estate`)).arrayBuffer();
    const [stream] = (await once(get(`${url}/api/v1/events?compact=true`, { agent: false }), "response")) as [
      IncomingMessage,
    ];
    streams.push(index === 0 ? stream : stream.resume());
  }
  return () => streams.forEach((stream) => stream.destroy());
}

/** Resolves in the page, with the time of the first frame that is painted after the text is there. */
const untilPainted = (text: string) => `new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.body.textContent.includes(${JSON.stringify(text)})) return;
    observer.disconnect();
    clearTimeout(giveUp);
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  });
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  const giveUp = setTimeout(() => resolve(Date.now()), 30000);
})`;

/** Opens the inspector on a custom resource in Chromium. */
export async function openProbe(url: string, plane: Plane, probe: KubeObject) {
  const unit = `Application/argocd/${probe.metadata.namespace}`;
  const { nodes } = (await (await fetch(`${url}/api/v1/unit?id=${unit}`)).json()) as UnitView;
  const node = nodes.find(({ ref }) => ref.kind === probe.kind && ref.name === probe.metadata.name)?.id ?? "";
  const browser = await chromium.launch(config.use?.launchOptions);
  let count = 0;
  try {
    const page = await browser.newPage({ viewport: config.use?.viewport });
    await page.goto(`${url}/waves?${new URLSearchParams({ unit, node })}`);
    await page.getByText(probe.metadata.name).first().waitFor();
    return {
      close: () => browser.close(),
      /** Milliseconds from each write, as the API server confirms it, to the frame that shows it. */
      async latencies(samples: number): Promise<number[]> {
        const all: number[] = [];
        while (all.length < samples) {
          const text = `probe ${++count} waits`;
          const painted = page.evaluate<number>(untilPainted(text));
          // At random, so that writes do not fall in step with the server's pace.
          await sleep(100 + Math.random() * 300);
          await setStatus(plane, probe, readiness(false, text));
          const writtenAt = Date.now();
          all.push((await painted) - writtenAt);
        }
        return all;
      },
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

export type Probe = Awaited<ReturnType<typeof openProbe>>;
