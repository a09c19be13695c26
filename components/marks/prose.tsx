/** A browser would end a line at any hyphen or slash. Only a word that is longer than a whole line is broken. */
const WHOLE_WORD = "inline-block max-w-full wrap-anywhere";

const wordsOf = (text: string, style: string) =>
  text.split(/(\S+)/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className={style}>
        {part}
      </span>
    ),
  );

const withWholeFlags = (text: string) =>
  text.split(/(?<=^|\s)(--[a-z]\S*)/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className={WHOLE_WORD}>
        {part}
      </span>
    ),
  );

/** A sentence from the report, with its `quoted` settings and commands set as code. It stays text. */
export function Prose({ children }: { children: string }) {
  return children.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      withWholeFlags(part)
    ) : (
      <code key={index} className="rounded bg-ink/5 box-decoration-clone px-1 font-mono text-[0.92em]">
        {wordsOf(part, WHOLE_WORD)}
      </code>
    ),
  );
}

/** A command that wraps only between its words, and scrolls where one of them is longer than the line. */
export function Command({ children, className = "" }: { children: string; className?: string }) {
  return (
    <code
      tabIndex={0}
      className={`block overflow-x-auto font-mono text-xs leading-4.5 whitespace-pre-wrap -outline-offset-2 ${className}`}
    >
      {wordsOf(children, "whitespace-nowrap")}
    </code>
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
