import { fullName, listSome } from "@/lib/model/names";
import { unitId } from "@/lib/model/ref";
import { traitsOf } from "@/lib/model/rule-traits";
import type { Finding } from "@/lib/model/finding";
import { Facts, Section } from "@/components/controls/section";
import { Advice, Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";
import { CheckedFix, isFixable } from "./checked-fix";
import { RehearseLink } from "./rehearse-link";

/** Why a finding stands, where, and what to change. */
export function FindingDetails({ finding, detached }: { finding: Finding<string>; detached?: boolean }) {
  const { detail, path, cause, subjects, source, causeSource, unit, causeUnit, advice, uncertain } = finding;
  const fixable = isFixable(finding) && !detached;
  return (
    <>
      <p>
        <Prose>{detail ?? traitsOf(finding).title}</Prose>
        {uncertain && <span className="text-muted"> This rests on a guess, or on timestamps alone.</span>}
      </p>
      {path && path.length > 0 && (
        <ol className="list-decimal space-y-1 pl-5 marker:text-muted">
          {path.map((step, index) => (
            <li key={index}>
              <Prose>{step}</Prose>
            </li>
          ))}
        </ol>
      )}
      <Facts
        facts={[
          ["Cause", cause && fullName(cause)],
          ["Declared", causeSource && <SourceLink source={causeSource} unit={causeUnit && unitId(causeUnit)} />],
          ["Affects", listSome(subjects.map(fullName), 6)],
          ["Source", source && <SourceLink source={source} unit={unit && unitId(unit)} />],
        ]}
      />
      {!detached && <RehearseLink finding={finding} />}
      {(advice ?? fixable) && (
        <Section title="What to change in Git">
          {advice && <Advice>{advice}</Advice>}
          {fixable && <CheckedFix finding={finding.id} />}
        </Section>
      )}
    </>
  );
}
