"use client";

import { useEffect } from "react";
import { HeadlineScreen } from "@/components/wallboard/headline";
import { STALE_HEADLINE } from "@/lib/features/wallboard/wallboard";

const RETRY_MS = 10_000;

/** Nobody is there to press a button, and the server that is to mend this may be another build. */
export default function WallboardError() {
  useEffect(() => {
    const reloadIfUp = () =>
      void fetch("/healthz").then(
        ({ ok }) => ok && location.reload(),
        () => undefined,
      );
    const timer = setInterval(reloadIfUp, RETRY_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <main data-wallboard className="flex h-dvh">
      <HeadlineScreen
        headline={{ ...STALE_HEADLINE, detail: "The wallboard could not be drawn. It will try again." }}
      />
    </main>
  );
}
