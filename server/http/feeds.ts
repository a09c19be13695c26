import { randomUUID } from "node:crypto";
import type { Scope } from "@/lib/view/scope";
import { digest } from "@/server/base/disk-store";
import { logFailure } from "@/server/base/failure";
import { BUILD } from "@/server/base/package-file";
import { Feed } from "./feed";
import { Refusal } from "./refusal";
import type { Services } from "./route";

const IDLE_MS = 60_000;

/** One Feed for all the viewers who have the same scope and root. */
export class Feeds {
  readonly #services: Services;
  readonly #serverId = randomUUID();
  readonly #feeds = new Map<string, { feed: Feed; usedAt: number }>();

  constructor(services: Services) {
    this.#services = services;
    services.engine.subscribe(() => this.#announce());
  }

  get(scope: Scope, root: string | undefined): Feed {
    const key = JSON.stringify([scope, root]);
    let feed = this.#feeds.get(key)?.feed;
    if (!feed) {
      if (root !== undefined && !this.#services.engine.status().roots.includes(root))
        throw this.#services.engine.isReady()
          ? new Refusal(404, "There is no such root.")
          : new Refusal(503, "The roots are still being read.");
      // Versions count within one scope, so to a page whose access has changed, this is another server.
      const server = { id: digest(this.#serverId, JSON.stringify(scope)).slice(0, 32), build: BUILD ?? "source" };
      feed = new Feed(this.#services, server, scope, root);
    }
    this.#feeds.set(key, { feed, usedAt: Date.now() });
    return feed;
  }

  #announce(): void {
    for (const [key, entry] of this.#feeds) {
      if (entry.feed.hasListeners()) entry.usedAt = Date.now();
      else {
        // It holds on to a whole Report.
        if (Date.now() - entry.usedAt > IDLE_MS) this.#feeds.delete(key);
        continue;
      }
      try {
        entry.feed.current();
      } catch (error) {
        logFailure("Could not announce a change", error);
      }
    }
  }
}
