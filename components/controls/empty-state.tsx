import type { ReactNode } from "react";
import { markOf, type Tone } from "@/lib/view/marks";
import { StateIcon } from "@/components/marks/state-mark";

export function EmptyState({ tone = "idle", title, children }: { tone?: Tone; title: string; children?: ReactNode }) {
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className="m-auto flex max-w-lg flex-col items-center gap-2 px-6 py-14 text-center"
    >
      <span
        data-tone={tone}
        className="mb-1 grid size-11 place-items-center rounded-full border border-tint bg-wash text-lg"
      >
        <StateIcon mark={markOf(tone, title)} className={tone === "busy" ? "animate-spin" : ""} />
      </span>
      <p className="text-base font-semibold">{title}</p>
      <div className="flex flex-col items-center gap-3 text-muted wrap-anywhere">{children}</div>
    </div>
  );
}

/** What stands in for data that has not come, or could not. */
export function Pending({ what, error }: { what: string; error?: Error | null }) {
  if (!error) return <EmptyState tone="busy" title={`Reading ${what}…`} />;
  return (
    <EmptyState tone="bad" title={`Could not read ${what}`}>
      {error.message}
    </EmptyState>
  );
}
