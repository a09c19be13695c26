import { isDeepStrictEqual } from "node:util";
import { Memo, type AgingCache } from "@/server/base/memo";
import { Refused } from "@/server/base/network/network-policy";
import { Unavailable } from "@/server/base/source-errors";
import type { BackgroundFetching } from "../options";

export const STILL_FETCHING = "is still being fetched";

/** The render went on without a source. Its request goes on too, and a later render gets the answer. */
export class StillFetching extends Unavailable {
  constructor(source: string) {
    super(`${source} ${STILL_FETCHING}.`, "Wait: it is shown as soon as its host answers.");
  }
}

export interface HostRequest<T> {
  /** What is asked for, free of credentials. */
  source: string;
  /** Requests with the same key have the same answer. */
  key: string;
  send(): Promise<T>;
}

/** What is kept of one request from render to render. */
interface Exchange<T> {
  answer?: PromiseSettledResult<T>;
  expiresAt: number;
  running?: Promise<void>;
  /** A render went on without the answer that is on its way. */
  isLate?: boolean;
}

function valueOf<T>(answer: PromiseSettledResult<T>): T {
  if (answer.status === "rejected") throw answer.reason;
  return answer.value;
}

/** Two failures count as the same, since a message may hold a duration. */
function differs<T>(earlier: PromiseSettledResult<T>, later: PromiseSettledResult<T>): boolean {
  return (earlier.status === "fulfilled" || later.status === "fulfilled") && !isDeepStrictEqual(earlier, later);
}

/** Sends a request at most once in a render, and not again while its last answer is recent. */
export class HostAnswers {
  readonly #asked = new Memo();
  #losePatience = () => {};
  readonly #patience = new Promise<void>((resolve) => (this.#losePatience = resolve));

  constructor(
    private readonly cache: AgingCache,
    private readonly refreshMs: number,
    private readonly background?: BackgroundFetching,
  ) {}

  /** With `background`, this gives the last answer at once, and throws StillFetching if a first answer is slow. */
  get<T>(request: HostRequest<T>): Promise<T> {
    // The promise is wrapped, because a Memo forgets one that fails.
    return this.#asked.get(request.key, () => {
      const key = `answer ${this.background !== undefined} ${request.key}`;
      const exchange = this.cache.get(key, (): Exchange<T> => ({ expiresAt: -Infinity }));
      return {
        answer: this.background ? this.#atHand(request, exchange, this.background) : this.#awaited(request, exchange),
      };
    }).answer;
  }

  async #awaited<T>({ send }: HostRequest<T>, exchange: Exchange<T>): Promise<T> {
    if (exchange.answer && performance.now() < exchange.expiresAt) return valueOf(exchange.answer);
    const value = await send();
    exchange.answer = { status: "fulfilled", value };
    exchange.expiresAt = performance.now() + this.refreshMs;
    return value;
  }

  async #atHand<T>(request: HostRequest<T>, exchange: Exchange<T>, background: BackgroundFetching): Promise<T> {
    if (!exchange.running && performance.now() >= exchange.expiresAt)
      exchange.running = this.#refresh(request, exchange, background);
    if (!exchange.answer && !exchange.isLate && exchange.running)
      await this.#patientlyAwait(exchange.running, background.patienceMs);
    if (exchange.answer) return valueOf(exchange.answer);
    exchange.isLate = true;
    throw new StillFetching(request.source);
  }

  async #refresh<T>({ source, send }: HostRequest<T>, exchange: Exchange<T>, background: BackgroundFetching) {
    const sentAt = performance.now();
    const onEnd = background.onRequest(source);
    const [answer] = await Promise.allSettled([send()]);
    const isNews = exchange.answer ? differs(exchange.answer, answer) : exchange.isLate === true;
    // A refusal costs no call, and ends as soon as the cluster vouches for the host.
    const isRefused = answer.status === "rejected" && answer.reason instanceof Refused;
    Object.assign(exchange, { answer, expiresAt: sentAt + (isRefused ? 0 : this.refreshMs), running: undefined });
    onEnd(isNews);
  }

  /** The first wait that runs out ends all others, so slow hosts cost a render `patienceMs` in all. */
  async #patientlyAwait(running: Promise<void>, patienceMs: number): Promise<void> {
    const timer = setTimeout(this.#losePatience, patienceMs);
    await Promise.race([running, this.#patience]);
    clearTimeout(timer);
  }
}
