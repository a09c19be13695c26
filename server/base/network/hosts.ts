import { lookup } from "node:dns/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { memoize } from "@/lib/base/collections";
import { ProgramError } from "../run-program";
import { Unavailable } from "@/server/base/source-errors";
import { nameOf, type Endpoint, type Resolver } from "./network-policy";

const CALLS_PER_HOST = 6;
/** This limit bounds the memory of answers that are on their way. */
const BODIES_AT_ONCE = 12;

interface Host {
  inTurn: LimitFunction;
  hasAnswered: boolean;
  timeoutsInARow: number;
}

/** Looks each name up once. */
export function systemResolver(): Resolver {
  const addressesOf = async (name: string) =>
    (await lookup(name, { all: true }).catch(() => [])).map(({ address }) => address);
  return { addressesOf: memoize(addressesOf) };
}

function isTimeout(error: unknown): boolean {
  if (error instanceof ProgramError) return error.reason === "time";
  const { name, code, message } = error as NodeJS.ErrnoException;
  return /Timeout/.test(name) || code === "ETIMEDOUT" || /timed out|Timeout was reached/.test(message);
}

/** The calls of one render. Each host has a queue of its own, so a silent one holds up no other. */
export class Hosts {
  readonly receive = pLimit(BODIES_AT_ONCE);
  readonly #hostNamed = memoize<string, Host>(() => ({
    inTurn: pLimit(CALLS_PER_HOST),
    hasAnswered: false,
    timeoutsInARow: 0,
  }));
  readonly #busy: string[] = [];

  /** `report` is told which hosts are being waited for, whenever a call starts or ends. */
  constructor(private readonly report?: (hosts: readonly string[]) => void) {}

  /** Throws Unavailable at once if the host has fallen silent. */
  call<T>(endpoint: Endpoint, ask: () => Promise<T>): Promise<T> {
    const host = this.#hostNamed(nameOf(endpoint));
    return host.inTurn(async () => {
      // One slow repository does not condemn a host that serves others.
      if (host.timeoutsInARow > Number(host.hasAnswered))
        throw new Unavailable(`${nameOf(endpoint)} could not be reached: it did not answer in time.`);
      this.#busy.push(endpoint.hostname);
      this.report?.([...new Set(this.#busy)]);
      try {
        const answer = await ask();
        Object.assign(host, { hasAnswered: true, timeoutsInARow: 0 });
        return answer;
      } catch (error) {
        if (isTimeout(error)) host.timeoutsInARow++;
        throw error;
      } finally {
        this.#busy.splice(this.#busy.indexOf(endpoint.hostname), 1);
        this.report?.([...new Set(this.#busy)]);
      }
    });
  }
}
