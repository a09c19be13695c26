import { SEVERITY_MARKS } from "@/lib/view/marks";
import type { Remedy } from "@/lib/model/health";
import { CopyButton } from "@/components/controls/copy-button";
import { Advice, Command } from "@/components/marks/prose";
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
        <div className="flex flex-wrap items-start justify-end rounded-lg bg-sunken">
          <Command className="min-w-0 grow basis-80 rounded-lg px-3 py-2.5">{command}</Command>
          <CopyButton label="Copy" text={() => command} className="m-1.5 h-7" />
        </div>
      )}
    </Section>
  );
}
