import { upperFirst } from "@/lib/base/upper-first";
import type { ReactNode } from "react";
import { ACTUAL_MARKS, believedMark, type Mark } from "@/lib/view/marks";
import { checkMark, isFalselyPassed } from "@/lib/present/layout/node-mark";
import { CONTROLLER_NAMES, PROOF_WORDS } from "@/lib/view/words";
import type { Believed } from "@/lib/model/health";
import type { NodeReport } from "@/lib/model/report";
import type { ControllerName } from "@/lib/model/unit";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateMark } from "@/components/marks/state-mark";

const BASIS_WORDS: Record<Believed["basis"], string> = {
  reported: "as it reports",
  script: "from running your script",
  "built-in": "inferred",
  "no-check": "",
  unknown: "",
};

function HealthBox({
  title,
  mark,
  loud,
  children,
}: {
  title: string;
  mark: Mark;
  loud?: boolean;
  children: ReactNode;
}) {
  return (
    <div
      data-tone={mark.tone}
      className={`min-w-0 rounded-xl border px-3 py-2.5 ${loud ? "border-tint bg-wash" : "border-line"}`}
    >
      <dt className="text-xs text-muted">{title}</dt>
      <dd>
        <StateMark mark={{ ...mark, word: upperFirst(mark.word) }} className="text-[15px] leading-6 font-semibold" />
        <p className="text-xs text-muted">{children}</p>
      </dd>
    </div>
  );
}

/** What the controller believes, beside what is so. Without live state: what its check would prove. */
export function HealthBoxes({ node, controller }: { node: NodeReport<string>; controller: ControllerName }) {
  const { believed, actual, check } = node;
  const name = CONTROLLER_NAMES[controller];
  if (node.awaits && !actual) {
    return (
      <p className="rounded-xl border border-line px-3 py-2.5">
        <span className="block text-xs text-muted">Before {name} calls it Ready, it</span>
        <span className="block font-semibold">{checkMark(node).word}</span>
        <span className="text-xs text-muted">
          The unit that applies it {check.proves === "readiness" ? "waits" : "does not wait"} for that.
        </span>
      </p>
    );
  }
  if (!believed || !actual) {
    return (
      <p className="rounded-xl border border-line px-3 py-2.5">
        <span className="block text-xs text-muted">Health check in {name}</span>
        <span className="block font-semibold">{check.label}</span>
        <span className="text-xs text-muted">
          Passing proves {PROOF_WORDS[check.proves]}
          {check.weakness && check.origin !== "none" && <Prose>{`: ${check.weakness}`}</Prose>}.
        </span>
      </p>
    );
  }
  const fooled = isFalselyPassed(node);
  const mark = fooled && node.mark?.severity === "error" ? ACTUAL_MARKS.failed : ACTUAL_MARKS[actual.state];
  return (
    <div className="flex flex-col gap-2">
      <dl className="grid grid-cols-2 gap-2">
        <HealthBox title={`${name} believes`} mark={believedMark(believed)}>
          {believed.health === "NoCheck"
            ? "passes once it exists"
            : [believed.check, BASIS_WORDS[believed.basis]].filter(Boolean).join(", ")}
        </HealthBox>
        <HealthBox title="Actually" mark={mark} loud={fooled || actual.state === "failed"}>
          {actual.since !== undefined && (
            <>
              for <Age since={actual.since} />
            </>
          )}
        </HealthBox>
      </dl>
      {believed.message && !fooled && (
        <p className="text-xs text-muted">
          {name} says: {believed.message}
        </p>
      )}
      {fooled && check.weakness && (
        <p className="text-xs text-muted">
          <Prose>{`${name} passes it too soon: ${check.weakness}.`}</Prose>
        </p>
      )}
    </div>
  );
}
