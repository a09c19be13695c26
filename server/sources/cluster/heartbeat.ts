import { setImmediate } from "node:timers/promises";
import { textAt } from "@/lib/model/kube";
import { describeFailure, statusOf } from "./api-error";
import { Discovery, type Apis } from "./discovery";
import type { ReadClient } from "./read-client";
import { pause, type Timing } from "./timing";

export interface HeartbeatListener {
  onLive(apis: Apis, kubernetesVersion: string | undefined): void;
  onLost(error: string): void;
}

/** Lets a burst of events ask once, and gives discovery a moment to catch up with them. */
const SETTLE_MS = 100;
const THROTTLES_AT_START = 5;

/** A quiet watch looks the same as a dead one, so the server is asked every few seconds, and with that what it serves. */
export class Heartbeat {
  readonly #client: ReadClient;
  readonly #timing: Timing;
  readonly #listener: HeartbeatListener;
  readonly #stopped = new AbortController();
  #hurry = new AbortController();

  constructor(client: ReadClient, timing: Timing, listener: HeartbeatListener) {
    this.#client = client;
    this.#timing = timing;
    this.#listener = listener;
    void this.#run();
  }

  checkSoon(): void {
    this.#hurry.abort();
  }

  stop(): void {
    this.#stopped.abort();
    this.#hurry.abort();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopped;
    const { probeEveryMs, probePatienceMs } = this.#timing;
    const discovery = new Discovery(this.#client);
    let wasLive = false;
    let throttles = 0;
    while (!signal.aborted) {
      this.#hurry = new AbortController();
      // A new connection may take a while, through a VPN or to a server that is starting.
      const patienceMs = wasLive ? probePatienceMs : 3 * probePatienceMs;
      try {
        const [version, apis] = await Promise.all([
          this.#client.json("/version", { signal, patienceMs }).catch((error: unknown) => {
            if (statusOf(error) !== 403) throw error;
          }),
          discovery.refresh(signal, patienceMs),
        ]);
        if (!signal.aborted) this.#listener.onLive(apis, textAt(version, "gitVersion"));
        wasLive = true;
      } catch (error) {
        if (wasLive && (await this.#isMerelySlow(error))) continue;
        const isThrottled = statusOf(error) === 429 && (wasLive || throttles++ < THROTTLES_AT_START);
        if (!isThrottled && !signal.aborted) {
          wasLive = false;
          this.#listener.onLost(describeFailure(error));
        }
      }
      await pause(probeEveryMs, this.#hurry.signal);
      await pause(SETTLE_MS, signal);
    }
  }

  /** One request timed out while others got their answers. The delay may even be this process's own. */
  async #isMerelySlow(error: unknown): Promise<boolean> {
    if (textAt(error, "code") !== "ETIMEDOUT") return false;
    // Timers fire before sockets are read: let a whole turn of the event loop pass.
    await setImmediate();
    await setImmediate();
    return Date.now() - this.#client.heardAt < this.#timing.probePatienceMs / 2;
  }
}
