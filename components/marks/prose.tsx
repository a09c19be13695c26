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

/** Whatever follows the first line of advice is YAML, whose indentation matters. */
export function Advice({ children }: { children: string }) {
  const [sentence = "", ...lines] = children.trimEnd().split("\n");
  return (
    <>
      <p>
        <Prose>{sentence}</Prose>
      </p>
      {lines.length > 0 && (
        <pre tabIndex={0} className="overflow-x-auto rounded-lg bg-canvas p-3 font-mono text-xs leading-4.5">
          {lines.join("\n")}
        </pre>
      )}
    </>
  );
}
