import { useState, type ReactNode } from "react";
import { SEVERITY_MARKS } from "@/lib/view/marks";
import { deepestFault } from "@/lib/view/words";
import type { Finding } from "@/lib/model/finding";
import { Icon } from "@/components/widgets/icon";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";

interface FindingRowProps {
  finding: Finding<string>;
  /** Added to the line under the message. */
  remark?: string;
  /** The row is drawn to fit the inspector. */
  narrow?: boolean;
  /** The URL names the finding, which opens it and brings it into view. */
  isLinked?: boolean;
  onToggle?: (open: boolean) => void;
  children: ReactNode;
}

/** For what is wrong now: the cause, where the message does not name it. */
function causeOf({ when, message, detail, evidence = [] }: Finding<string>): string | undefined {
  if (when !== "now") return undefined;
  const root = deepestFault(evidence);
  return root && !message.includes(root.name) ? `${root.name}: ${root.step.summary}` : detail;
}

const bringIntoView = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

/** A finding's sentence, which opens to its details. */
export function FindingRow({ finding, remark, narrow, isLinked = false, onToggle, children }: FindingRowProps) {
  const [open, setOpen] = useState(isLinked);
  const [wasLinked, setWasLinked] = useState(isLinked);
  if (isLinked !== wasLinked) {
    setWasLinked(isLinked);
    if (isLinked) setOpen(true);
  }
  const cause = narrow || open ? undefined : causeOf(finding);
  const { severity, message, rule, when, unit, since } = finding;
  const facts = [narrow ? (when === "now" ? "now" : "on a rebuild") : unit?.name, remark];
  return (
    <li ref={isLinked ? bringIntoView : undefined} className="wrap-anywhere">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => {
          setOpen(!open);
          onToggle?.(!open);
        }}
        className={`flex w-full gap-2.5 text-left -outline-offset-2 hover:bg-canvas ${narrow ? "rounded-lg px-2 py-1.5" : "px-4 py-3"}`}
      >
        <StateIcon mark={SEVERITY_MARKS[severity]} labelled className="mt-1" />
        <span className="min-w-0 flex-1">
          <span className={narrow ? "" : "font-medium"}>
            <Prose>{message}</Prose>
          </span>
          {cause && (
            <span className="line-clamp-4 text-muted sm:line-clamp-2">
              <Prose>{cause}</Prose>
            </span>
          )}
          <span className="mt-1 block text-xs text-muted">
            <span className="chip mr-1 py-0 font-mono text-ink">{rule}</span> {facts.filter(Boolean).join(" · ")}
            {since !== undefined && (
              <>
                {" · "}
                <Age inControl since={since} />
              </>
            )}
          </span>
        </span>
        <Icon name="next" className={`mt-1 text-muted transition-transform ${open ? "rotate-90" : ""}`} />
      </button>
      {open && (
        <div
          className={`flex flex-col gap-3.5 ${narrow ? "px-2 pt-1 pb-3" : "max-w-4xl pt-1 pr-4 pb-5 pl-4 sm:pl-10"}`}
        >
          {children}
        </div>
      )}
    </li>
  );
}
