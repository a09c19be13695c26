import { holdsObjects, type Coverage, type LiveObject } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import { fieldsAt, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { ApiError, describeFailure, errorFromStatus, statusOf } from "./api-error";
import { Intake } from "./intake";
import type { ReadClient } from "./read-client";
import { jittered, pause, type Timing } from "./timing";

/** What the reflectors of one cluster share. */
export interface Link {
  client: ReadClient;
  timing: Timing;
  /** Runs a list when one of a few slots is free. */
  inTurn<Result>(list: () => Promise<Result>): Promise<Result>;
  /** Something suggests that the server, or what it serves, has changed. */
  recheck(): void;
}

export interface Collection {
  path: string;
  selectors: Record<string, string>;
  pageSize: number;
  watchable: boolean;
  /** Nothing: the object is left out. */
  select(item: Fields): KubeObject | undefined;
  judge(): Judge | undefined;
  replace(objects: readonly LiveObject[]): void;
  put(object: LiveObject): void;
  delete(namespace: string, name: string): void;
  onCoverage(): void;
}

const WATCH_MARGIN_SECONDS = 5;
const QUIET_THROTTLES = 3;

function hasExpired(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 410 || error.message.includes("Too large resource version"));
}

/** Keeps one collection in step with the server: list, then watch, through every failure. */
export class Reflector {
  coverage: Pick<Coverage, "state" | "error"> = { state: "loading" };
  /** Its first list, or one that was asked for, has neither ended nor failed. */
  pending = true;
  readonly #link: Link;
  readonly #collection: Collection;
  readonly #intake: Intake;
  #running: AbortController | undefined;
  #version: string | undefined;
  #failures = 0;

  constructor(link: Link, collection: Collection) {
    this.#link = link;
    this.#collection = collection;
    this.#intake = new Intake(collection.judge, collection.put);
  }

  /** Goes on from where it was. */
  start(): void {
    if (!this.#running) void this.#run((this.#running = new AbortController()).signal);
  }

  stop(): void {
    this.#running?.abort();
    this.#running = undefined;
  }

  /** Stops for good: verdicts that are still on their way bring nothing back into the store. */
  close(): void {
    this.stop();
    this.#intake.forgetAll();
  }

  /** Stops, and says that what it holds is old. */
  interrupt(error: string | undefined): void {
    this.stop();
    if (this.coverage.state === "listed") this.#report("stale", error);
  }

  relist(): void {
    this.#version = undefined;
    this.pending = true;
    if (!this.#running) return;
    this.stop();
    this.start();
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { timing } = this.#link;
    while (!signal.aborted) {
      try {
        if (this.#version === undefined) await this.#link.inTurn(() => this.#list(signal));
        if (this.#collection.watchable) await this.#watch(signal);
        else {
          this.#version = undefined;
          await pause(jittered(timing.slowRetryMs), signal);
        }
      } catch (error) {
        if (!signal.aborted) await pause(this.#onFailure(error), signal);
      }
    }
  }

  async #list(signal: AbortSignal): Promise<void> {
    const { path, selectors, pageSize, select, replace } = this.#collection;
    signal.throwIfAborted();
    this.#intake.beginList();
    let page: unknown;
    let next = "";
    do {
      const query = new URLSearchParams({ ...selectors, limit: String(pageSize), ...(next && { continue: next }) });
      page = await this.#link.client.json(`${path}?${query}`, { signal });
      signal.throwIfAborted();
      if (!fieldsAt(page, "metadata")) throw new Error("The answer is not a list.");
      for (const item of itemsAt(page, "items")) {
        const whole = select(item);
        if (whole) this.#intake.take(whole);
      }
      next = textAt(page, "metadata", "continue") ?? "";
    } while (next);
    await this.#intake.awaitVerdicts();
    signal.throwIfAborted();
    replace(this.#intake.endList());
    this.#version = textAt(page, "metadata", "resourceVersion") ?? "";
    this.#report("listed");
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const { client, timing } = this.#link;
    const seconds = jittered(timing.watchSeconds);
    const query = new URLSearchParams({
      ...this.#collection.selectors,
      watch: "true",
      resourceVersion: this.#version ?? "",
      allowWatchBookmarks: "true",
      timeoutSeconds: String(seconds),
    });
    const startedAt = Date.now();
    try {
      await client.stream(
        `${this.#collection.path}?${query}`,
        { signal, patienceMs: (seconds + Math.min(seconds, WATCH_MARGIN_SECONDS)) * 1000 },
        () => this.#report("listed"),
        (event) => this.#onEvent(event),
      );
      this.#failures = 0;
    } catch (error) {
      if (textAt(error, "code") !== "ETIMEDOUT" && Date.now() - startedAt > 10 * timing.retryMs) this.#failures = 0;
      throw error;
    }
    // A proxy that closes every watch at once must not make this spin.
    await pause(Math.max(0, startedAt + timing.retryMs - Date.now()), signal);
  }

  #onEvent(event: unknown): void {
    const type = textAt(event, "type");
    const whole = fieldsAt(event, "object") ?? {};
    if (type === "ERROR") throw errorFromStatus(whole);
    this.#failures = 0;
    this.#version = textAt(whole, "metadata", "resourceVersion") ?? this.#version;
    if (type === "BOOKMARK") return;
    const object = type === "DELETED" ? undefined : this.#collection.select(whole);
    if (object) return this.#intake.take(object);
    const [namespace = "", name = ""] = ["namespace", "name"].map((field) => textAt(whole, "metadata", field));
    this.#intake.forget(namespace, name);
    this.#collection.delete(namespace, name);
  }

  /** Gives the time to wait. */
  #onFailure(error: unknown): number {
    const { retryMs, slowRetryMs } = this.#link.timing;
    const status = statusOf(error);
    const failures = this.#failures++;
    const backoff = jittered(Math.min(retryMs * 2 ** failures, slowRetryMs / 2));
    const wasWatching = this.#version !== undefined;
    const wasListed = holdsObjects(this.coverage);
    // An error inside a watch, such as a failed conversion, would come again from the same version.
    if (status !== undefined && status !== 429) this.#version = undefined;
    if (hasExpired(error) && failures === 0) return 0;
    if (status === 403) {
      // Someone who may list but not watch still gets an answer, only an older one.
      if (wasWatching && failures === 0) return 0;
      if (!wasWatching && wasListed) this.#collection.replace([]);
      this.#report(wasWatching ? "stale" : "forbidden", describeFailure(error));
      return jittered(slowRetryMs);
    }
    if (status === undefined || status === 401 || status === 404 || status === 503) this.#link.recheck();
    // Load balancers cut idle watches. That is no news unless the next one fails too.
    if (textAt(error, "code") === "ECONNRESET" && wasWatching && failures === 0) return 0;
    // A new CRD's storage answers 429 for a moment.
    if (wasListed || status !== 429 || failures >= QUIET_THROTTLES)
      this.#report(wasListed ? "stale" : "failed", describeFailure(error));
    return Math.min((error instanceof ApiError && error.retryAfterMs) || backoff, slowRetryMs * 2);
  }

  #report(state: Coverage["state"], error?: string): void {
    this.pending = false;
    this.coverage = error === undefined ? { state } : { state, error };
    this.#collection.onCoverage();
  }
}
