import type { RevisionsView } from "@/lib/features/diff/views";
import { useEstate } from "@/components/data/live-estate";
import { useApi } from "@/components/data/queries";
import { ask, useQuestion } from "./question";

// No revision's name holds a space.
const TEARDOWN = "a teardown";

/** Chooses between a rebuild, a teardown, and the change from a revision to the working folder. */
export function SubjectPicker() {
  const { canReview } = useEstate();
  const { from, teardown } = useQuestion();
  const listed = useApi<RevisionsView>("revisions", {}, { enabled: canReview }).data?.revisions ?? [];
  const revisions = [...new Set(["HEAD", ...(from ? [from] : []), ...listed.map(({ name }) => name)])];

  function choose(value: string) {
    const subject = value === TEARDOWN ? { teardown: "true" } : { from: value };
    ask({ from: undefined, teardown: undefined, slow: undefined, finding: undefined, ...subject });
  }

  return (
    <label className="flex flex-col gap-1.5">
      <span className="eyebrow">Subject</span>
      <select
        value={teardown ? TEARDOWN : (from ?? "")}
        onChange={({ target }) => choose(target.value)}
        className="field w-full"
      >
        <option value="">A rebuild from nothing</option>
        <option value={TEARDOWN}>A teardown</option>
        {canReview && (
          <optgroup label="The change to the working folder">
            {revisions.map((name) => (
              <option key={name} value={name}>{`From ${name}`}</option>
            ))}
          </optgroup>
        )}
      </select>
    </label>
  );
}
