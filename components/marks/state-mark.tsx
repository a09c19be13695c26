import { SHAPES, type Mark } from "@/lib/view/marks";

/** The shape alone, sized by the text around it. Give it `labelled` where no word stands beside it. */
export function StateIcon({ mark, labelled, className = "" }: { mark: Mark; labelled?: boolean; className?: string }) {
  const paths: { fill?: string; stroke?: string } = SHAPES[mark.shape];
  return (
    <svg
      viewBox="0 0 16 16"
      data-tone={mark.tone}
      className={`size-[1em] shrink-0 text-tone ${className}`}
      {...(labelled ? { role: "img", "aria-label": mark.word } : { "aria-hidden": true })}
    >
      {paths.fill && <path d={paths.fill} fill="currentColor" />}
      {paths.stroke && (
        <path
          d={paths.stroke}
          fill="none"
          stroke="currentColor"
          strokeWidth={2}
          strokeLinecap="round"
          strokeLinejoin="round"
        />
      )}
    </svg>
  );
}

/** A state as a shape, a colour and a word. */
export function StateMark({ mark, className = "" }: { mark: Mark; className?: string }) {
  return (
    <span
      data-tone={mark.tone}
      className={`inline-flex max-w-full min-w-0 items-center gap-[0.35em] text-tone ${className}`}
    >
      <StateIcon mark={mark} className="text-[0.92em]" />
      <span className="truncate">{mark.word}</span>
    </span>
  );
}

export function StatePill({ mark, className = "" }: { mark: Mark; className?: string }) {
  return (
    <StateMark
      mark={mark}
      className={`shrink-0 rounded-full border border-tint bg-wash px-2 py-0.5 text-xs font-medium ${className}`}
    />
  );
}
