import { SEVERITY_MARKS } from "@/lib/view/marks";
import type { Remedy } from "@/lib/model/health";
import { CopyButton } from "@/components/controls/copy-button";
import { Advice } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";
import { Section } from "@/components/controls/section";

export function NextStep({ remedy: { advice, command, destroys } }: { remedy: Remedy<string> }) {
  return (
    <Section title="Next step">
      <Advice>{advice}</Advice>
      {destroys && (
        <p role="note" data-tone="bad" className="flex gap-2 rounded-lg border border-tint bg-wash px-2.5 py-2">
          <StateIcon mark={SEVERITY_MARKS.error} className="mt-1" />
          <span>
            <strong className="font-semibold text-tone">This command destroys data.</strong> {destroys}
          </span>
        </p>
      )}
      {command && (
        <div className="flow-root rounded-lg bg-sunken p-1.5 pl-3">
          <CopyButton label="Copy" text={() => command} className="float-right ml-2 h-7" />
          <code className="block py-1.25 font-mono text-xs leading-4.5 whitespace-pre-wrap wrap-anywhere">
            {command}
          </code>
        </div>
      )}
    </Section>
  );
}
