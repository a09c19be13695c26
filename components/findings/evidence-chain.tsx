import { fullName } from "@/lib/model/names";
import { deepestFault, shortHashes, shortKind } from "@/lib/view/words";
import { ACTUAL_MARKS } from "@/lib/view/marks";
import type { Evidence } from "@/lib/model/health";
import { Age } from "@/components/marks/age";
import { StateIcon } from "@/components/marks/state-mark";
import { TextTooltip } from "@/components/widgets/tooltip";

/** In a longer chain, the steps above the root cause get one line each. */
const SHORT_CHAIN = 3;

/** From the object down to the root cause. */
export function EvidenceChain({ evidence }: { evidence: Evidence<string>[] }) {
  const last = deepestFault(evidence)?.step;
  const root = evidence.length > 1 && last?.state !== "unknown" ? last : undefined;
  const isClamped = (step: (typeof evidence)[number]) => step !== root && evidence.length > SHORT_CHAIN;
  return (
    <ol className="wrap-anywhere">
      {evidence.map((step, index) => (
        <li key={index} data-tone={ACTUAL_MARKS[step.state].tone} className="group flex gap-2.5">
          <div className="flex flex-col items-center">
            <span className="grid size-5 place-items-center rounded-full border border-tint bg-wash text-2xs">
              <StateIcon mark={ACTUAL_MARKS[step.state]} labelled />
            </span>
            <span className="w-px grow bg-line-strong group-last:hidden" />
          </div>
          <div className="min-w-0 flex-1 pb-2 group-last:pb-0">
            <TextTooltip text={fullName(step.ref)}>
              <p>
                <span className="text-muted">{shortKind(step.ref.kind)}</span>{" "}
                <span className="font-medium">{shortHashes(step.ref.name)}</span>{" "}
                {step === root && (
                  <span
                    data-tone={step.state === "failed" ? "bad" : "warn"}
                    className="chip bg-wash whitespace-nowrap text-tone"
                  >
                    Root cause
                  </span>
                )}
              </p>
            </TextTooltip>
            <TextTooltip text={isClamped(step) ? step.summary : undefined}>
              <p
                className={`text-xs leading-4.5 ${step === root ? "" : "text-muted"} ${isClamped(step) ? "line-clamp-1" : ""}`}
              >
                {step.summary}
              </p>
            </TextTooltip>
            {step.events?.map(({ reason, message, count = 1, at }, order) => (
              <p key={order} className="mt-1.5 rounded-lg bg-canvas px-2.5 py-1.5 text-xs text-muted">
                <span className="font-medium text-ink">Event {reason}</span>
                {count > 1 && ` · ${count} times`}
                {at !== undefined && (
                  <>
                    {" · "}
                    <Age since={at} /> ago
                  </>
                )}
                <span className="block">{message}</span>
              </p>
            ))}
          </div>
        </li>
      ))}
    </ol>
  );
}
