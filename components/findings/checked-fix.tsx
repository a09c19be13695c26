import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { CopyButton } from "@/components/controls/copy-button";
import { useFilesVersion } from "@/components/data/files-version";
import { apiQuery } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { useIsLimited } from "@/components/data/viewer";
import { Prose } from "@/components/marks/prose";
import { StateMark } from "@/components/marks/state-mark";
import type { Finding } from "@/lib/model/finding";
import type { Fix } from "@/lib/model/fix";
import { traitsOf } from "@/lib/model/rule-traits";
import { markOf, type Mark, type Tone } from "@/lib/view/marks";

const STATUS_MARKS: Record<Fix["status"], Mark> = {
  checked: markOf("ok", "Checked: removes this finding, adds none"),
  softened: markOf("ok", "Checked: leaves only notes"),
  manual: markOf("idle", "To change by hand"),
};

export function isFixable(finding: Finding<string>): boolean {
  const { order, fixes } = traitsOf(finding);
  return order !== undefined && fixes !== undefined;
}

function toneOf(line: string): Tone | undefined {
  if (/^(diff |index |new file|@@|--- |\+\+\+ )/.test(line)) return "idle";
  return line.startsWith("+") ? "ok" : line.startsWith("-") ? "bad" : undefined;
}

function FixText({ fix: { status, steps, cautions, leaves, obstacle, patch, snippet } }: { fix: Fix }) {
  const code = patch ?? snippet;
  const remarks = [...(obstacle ? [obstacle] : []), ...cautions, ...leaves.map((note) => `Leaves: ${note}`)];
  return (
    <div className="flex w-full flex-col gap-2">
      <StateMark mark={STATUS_MARKS[status]} className="font-medium" />
      {steps.map((step) => (
        <p key={step}>
          <Prose>{step}</Prose>
        </p>
      ))}
      {code && (
        <pre tabIndex={0} className="max-h-80 overflow-auto rounded-lg bg-canvas p-3 font-mono text-xs leading-4.5">
          {code.split("\n").map((line, index) => {
            const tone = patch ? toneOf(line) : undefined;
            return (
              <span key={index} data-tone={tone} className={tone && "text-tone"}>
                {line + "\n"}
              </span>
            );
          })}
        </pre>
      )}
      {remarks.map((remark) => (
        <p key={remark} className="text-xs text-muted">
          <Prose>{remark}</Prose>
        </p>
      ))}
      {code && <CopyButton label={patch ? "Copy for git apply" : "Copy"} text={() => code} className="self-start" />}
    </div>
  );
}

/** Checking a patch renders the repository again, so it is done only on request. It holds only for those files. */
export function CheckedFix({ finding }: { finding: string }) {
  const { root } = useAddress().parameters;
  const files = useFilesVersion();
  const [askedAt, setAskedAt] = useState<string>();
  const { queryKey, queryFn } = apiQuery<Fix>("fix", { root, finding });
  const query = { queryKey: [...queryKey, files], queryFn, enabled: false, gcTime: 0 };
  const { data, error, isFetching, refetch } = useQuery(query);
  // A patch is made from the whole repository.
  if (useIsLimited()) return null;
  if (data) return <FixText fix={data} />;
  const isWithdrawn = askedAt !== undefined && askedAt !== files;

  function ask() {
    setAskedAt(files);
    void refetch({ cancelRefetch: false });
  }

  return (
    <div className="flex flex-col items-start gap-2">
      {isWithdrawn && (
        <p role="status" className="text-muted">
          The patch is withdrawn: the files have changed since it was asked for.
        </p>
      )}
      <button type="button" className="button" aria-busy={isFetching} onClick={ask}>
        {isFetching ? "Checking a patch…" : "Find a checked patch"}
      </button>
      {error && <p role="alert">{error.message}</p>}
    </div>
  );
}
