import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";

export interface Question {
  url: URL;
  headers: OutgoingHttpHeaders;
  /** Certificates, and the agent of a proxy. */
  credentials: RequestOptions;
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

export const TCP_PROBE_AFTER_MS = 15_000;

export const cancelled = () => new Error("Cancelled.");

export const timedOut = (patienceMs: number) =>
  Object.assign(new Error(`No answer for ${patienceMs / 1000} s.`), { code: "ETIMEDOUT" });
