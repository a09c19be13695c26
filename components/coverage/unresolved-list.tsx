import { groupBy } from "@/lib/base/collections";
import { unitId } from "@/lib/model/ref";
import type { Unresolved } from "@/lib/model/report";
import { figure, unitCount } from "@/lib/view/words";
import { Paged } from "@/components/controls/paged";
import { Command, Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";

type Group = [Unresolved, ...Unresolved[]];

const largestFirst = (parts: Unresolved[], keyOf: (part: Unresolved) => string | undefined) =>
  [...groupBy(parts, keyOf).values()].sort((a, b) => b.length - a.length);

function Place({ part: { unit, source } }: { part: Unresolved }) {
  return (
    <p className="text-xs leading-5 empty:hidden">
      {unit && <span className="mr-2 font-medium">{unit.name}</span>}
      {source && <SourceLink source={source} />}
    </p>
  );
}

/** The parts that one step would make readable. */
function Cure({ parts }: { parts: Group }) {
  const [first] = parts;
  const { hint } = first;
  const units = new Set(parts.map(({ unit }) => unit && unitId(unit)));
  return (
    <div>
      {hint?.startsWith("--") ? (
        <Command className="w-fit max-w-full rounded bg-ink/5 px-1.5 py-0.5">{hint}</Command>
      ) : (
        hint && (
          <p className="text-muted">
            <Prose>{hint}</Prose>
          </p>
        )
      )}
      {parts.length === 1 ? (
        <Place part={first} />
      ) : (
        <details>
          <summary className="w-fit py-1 text-xs font-medium text-accent">
            {units.size > 1 ? unitCount(units.size) : `${figure(parts.length)} places`}
          </summary>
          <Paged items={parts} size={50}>
            {(shown) => shown.map((part, index) => <Place key={index} part={part} />)}
          </Paged>
        </details>
      )}
    </div>
  );
}

/** Each reason is told once, and under it each cure, with the units that it is for. */
export function UnresolvedList({ unresolved }: { unresolved: Unresolved[] }) {
  return (
    <Paged items={largestFirst(unresolved, ({ reason }) => reason)} size={8}>
      {(reasons) => (
        <ul className="flex max-w-full flex-col gap-4 text-left text-ink wrap-anywhere">
          {reasons.map((parts) => (
            <li key={parts[0].reason} className="flex flex-col gap-1.5 border-l-2 border-line-strong pl-3">
              <p>
                <Prose>{parts[0].reason}</Prose>
              </p>
              <Paged items={largestFirst(parts, ({ hint }) => hint)} size={3}>
                {(cures) => cures.map((group) => <Cure key={group[0].hint ?? ""} parts={group} />)}
              </Paged>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
