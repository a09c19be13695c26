import type { BeatEvent, ChangeEvent, UnitEvent } from "@/lib/view/views";
import { byIdentity } from "@/lib/base/collections";
import type { Feed } from "./feed";

const BEAT_MS = 5000;
const RECONNECT_MS = 1000;
const MAX_QUEUED_BYTES = 1 << 20;

const frame = (event: string, data: object) => Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);

const fullFrame = byIdentity((change: ChangeEvent) => frame("change", { ...change, places: undefined }));

const compactFrame = byIdentity((change: ChangeEvent) =>
  frame("change", change.places ? { ...change, order: undefined } : change),
);

const unitFrame = byIdentity((event: UnitEvent) => frame("unit", event));

interface StreamOptions {
  isCompact?: boolean;
  /** The id of the unit whose changes are sent in full. */
  unit?: string;
}

/** Nothing waits for a viewer, and little is queued. A slow viewer is skipped, and then told to fetch again. */
export function eventStream(
  feed: Pick<Feed, "greeting" | "subscribe">,
  signal: AbortSignal,
  { isCompact, unit }: StreamOptions = {},
): Response {
  const changeFrame = isCompact ? compactFrame : fullFrame;
  let isBehind = false;
  let stop = () => {};
  const stream = new ReadableStream<Uint8Array>(
    {
      start(viewer) {
        const send = (bytes: Uint8Array) => {
          isBehind ||= (viewer.desiredSize ?? 0) <= 0;
          if (!isBehind) viewer.enqueue(bytes);
        };
        send(Buffer.from(`retry: ${RECONNECT_MS}\n\n`));
        send(changeFrame(feed.greeting()));
        if (signal.aborted) return viewer.close();
        const unsubscribe = feed.subscribe((change, unitEvent) => {
          if (unitEvent) send(unitFrame(unitEvent));
          send(changeFrame(change));
        }, unit);
        const beat = setInterval(() => send(frame("beat", { now: Date.now() } satisfies BeatEvent)), BEAT_MS).unref();
        stop = () => {
          unsubscribe();
          clearInterval(beat);
        };
        signal.addEventListener("abort", stop);
      },
      pull(viewer) {
        if (!isBehind) return;
        viewer.enqueue(changeFrame(feed.greeting()));
        isBehind = false;
      },
      cancel: () => stop(),
    },
    new ByteLengthQueuingStrategy({ highWaterMark: MAX_QUEUED_BYTES }),
  );
  return new Response(stream, {
    headers: {
      "content-type": "text/event-stream",
      // Neither Next nor a proxy may hold events back to compress or buffer them.
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
