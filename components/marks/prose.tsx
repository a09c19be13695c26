/** A sentence from the report, with its `quoted` settings and commands set as code. It stays text. */
export function Prose({ children }: { children: string }) {
  return children.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-ink/5 px-1 font-mono text-[0.92em]">
        {part}
      </code>
    ),
  );
}
