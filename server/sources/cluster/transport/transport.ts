import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import type { Socket } from "node:net";
import { dial, type Route } from "@/server/base/connections/dial";

export interface Question {
  url: URL;
  headers: OutgoingHttpHeaders;
  route: Route;
  signal: AbortSignal;
  /** How long the server may stay silent. */
  patienceMs: number;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  /** It throws if the answer is cut short. */
  body: AsyncIterable<Buffer>;
}

export const cancelled = () => new Error("Cancelled.");

export const timedOut = (patienceMs: number) =>
  Object.assign(new Error(`No answer for ${patienceMs / 1000} s.`), { code: "ETIMEDOUT" });

/** `attempt` is aborted once the patience has run out. */
export function dialInTime(question: Question, attempt: AbortController, protocols?: string[]): Promise<Socket> {
  const { url, route, patienceMs } = question;
  const timer = setTimeout(() => attempt.abort(timedOut(patienceMs)), patienceMs);
  return dial(url, route, attempt.signal, protocols).finally(() => clearTimeout(timer));
}
