/** What can be read from across a room. */
const GIST_LENGTH = 72;
const CONTEXT_LENGTH = 90;
const LONGEST = 200;

/** Notes on retries differ from unit to unit, and gRPC's wrapping says nothing. */
const NOISE = /\.? Retrying .*$| \(retried .*$|rpc error: code = \w+ desc = /g;

/** A cause in brackets is one more link: "has failed (DeadlineExceeded: too slow)". */
const BRACKETED_END = /:? (?:\(([^()]*: [^()]*)\)|\[(.*: .*)\])$/;

/** Takes links off the end of a chain: as many as fit, and at least one. */
function takeLast(links: string[], room: number): string {
  const taken = links.splice(-1);
  while (links.length > 0 && [...links.slice(-1), ...taken].join(": ").length <= room)
    taken.unshift(...links.splice(-1));
  const text = taken.join(": ");
  return text.length > LONGEST ? `${text.slice(0, LONGEST / 2)} … ${text.slice(-LONGEST / 2)}` : text;
}

/**
 * The gist of an error, and what comes right before it. Errors are wrapped from the outside in, so the end of one is
 * its cause: "failed to checkout: unable to list remote: authentication required".
 */
export function gistOf(error: string): { gist: string; context?: string } {
  const links = error.replace(NOISE, "").replace(/\.$/, "").replace(BRACKETED_END, ": $1$2").split(": ");
  return { gist: takeLast(links, GIST_LENGTH), context: takeLast(links, CONTEXT_LENGTH) || undefined };
}
