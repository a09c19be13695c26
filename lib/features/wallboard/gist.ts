/** What can be read from across a room. */
const GIST_LENGTH = 72;
const LONGEST = 200;

/** Notes on retries differ from unit to unit, and gRPC's wrapping says nothing. */
const NOISE = /\.? Retrying .*$| \(retried .*$|rpc error: code = \w+ desc = /g;

function shortened(text: string): string {
  return text.length > LONGEST ? `${text.slice(0, LONGEST / 2)} … ${text.slice(-LONGEST / 2)}` : text;
}

/**
 * Splits an error into its gist and what leads up to it. Errors are wrapped from the outside in, so the end of one
 * is its cause: "failed to checkout: unable to list remote: authentication required".
 */
export function gistOf(error: string): { gist: string; context?: string } {
  const links = error.replace(NOISE, "").replace(/\.$/, "").split(": ");
  const tailFrom = (index: number) => links.slice(index).join(": ");
  const fitting = links.findIndex((_, index) => tailFrom(index).length <= GIST_LENGTH);
  const start = fitting < 0 ? links.length - 1 : fitting;
  return { gist: shortened(tailFrom(start)), context: shortened(links.slice(0, start).join(": ")) || undefined };
}
