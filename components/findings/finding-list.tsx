import type { Finding } from "@/lib/model/finding";
import { Paged } from "@/components/controls/paged";
import { Section } from "@/components/controls/section";
import { selectFinding } from "@/components/data/selection";
import { FindingDetails } from "./finding-details";
import { FindingRow } from "./finding-row";

/** The findings of a unit or a node, in the inspector. */
export function FindingList({ findings, detached }: { findings: Finding<string>[]; detached?: boolean }) {
  if (findings.length === 0) return null;
  return (
    <Section title="Findings">
      <div className="-mx-2">
        <Paged items={findings} size={5}>
          {(shown) => (
            <ul>
              {shown.map((finding) => (
                <FindingRow
                  key={finding.id}
                  finding={finding}
                  narrow
                  onToggle={(open) => selectFinding(open ? finding.id : undefined)}
                >
                  <FindingDetails finding={finding} detached={detached} />
                </FindingRow>
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Section>
  );
}
