import type { ReactNode } from "react";
import { markOf, type Tone } from "@/lib/view/marks";
import { ApiError } from "@/components/data/queries";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";

interface EmptyStateProps {
  tone?: Tone;
  title: string;
  /** It is all that the page shows, so its title is the page's heading. */
  isPage?: boolean;
  children?: ReactNode;
}

export function EmptyState({ tone = "idle", title, isPage, children }: EmptyStateProps) {
  const Title = isPage ? "h1" : "p";
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className="m-auto flex w-full max-w-lg flex-col items-center gap-2 px-6 py-14 text-center wrap-anywhere"
    >
      <span
        data-tone={tone}
        className="mb-1 grid size-11 place-items-center rounded-full border border-tint bg-wash text-lg"
      >
        <StateIcon mark={markOf(tone, title)} className={tone === "busy" ? "animate-spin" : ""} />
      </span>
      <Title className="text-base font-semibold">{title}</Title>
      <div className="flex max-w-full flex-col items-center gap-3 text-muted">{children}</div>
    </div>
  );
}

/** What stands in for data that has not come, or could not. A refusal is no fault, so it is not red. */
export function Pending({ what, error }: { what: string; error?: Error | null }) {
  if (!error) return <EmptyState tone="busy" title={`Reading ${what}…`} />;
  const isRefused = error instanceof ApiError && error.status === 403;
  return (
    <EmptyState
      tone={isRefused ? "idle" : "bad"}
      title={isRefused ? `Your access does not cover ${what}` : `Could not read ${what}`}
    >
      <p>
        <Prose>{error.message}</Prose>
      </p>
    </EmptyState>
  );
}
