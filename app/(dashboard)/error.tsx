"use client";

import { EmptyState } from "@/components/controls/empty-state";

export default function PageError({ error, reset }: { error: Error; reset: () => void }) {
  return (
    <EmptyState isPage tone="bad" title="This page could not be drawn">
      <p>{error.message}</p>
      <button type="button" className="button" onClick={reset}>
        Try again
      </button>
    </EmptyState>
  );
}
