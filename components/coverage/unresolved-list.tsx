import type { Unresolved } from "@/lib/model/report";
import { Paged } from "@/components/controls/paged";
import { Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";

export function UnresolvedList({ unresolved }: { unresolved: Unresolved[] }) {
  return (
    <Paged items={unresolved} size={8}>
      {(shown) => (
        <ul className="flex flex-col gap-2.5 text-left text-ink wrap-anywhere">
          {shown.map(({ unit, reason, hint, source }, index) => (
            <li key={index} className="border-l-2 border-line-strong pl-3">
              {unit && <span className="font-medium">{unit.name}: </span>}
              <Prose>{reason}</Prose>
              {hint && (
                <p className="text-muted">
                  <Prose>{hint}</Prose>
                </p>
              )}
              {source && (
                <p>
                  <SourceLink source={source} />
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
