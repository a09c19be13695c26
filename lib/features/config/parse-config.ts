import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from "yaml";
import type { z } from "zod";
import { type Config, DEFAULT_CONFIG } from "@/lib/model/config";
import { isFields } from "@/lib/model/kube";
import { nestsTooDeep } from "@/lib/base/yaml/nesting";
import { type Mistake, mistakesOf } from "./mistakes";
import { parseTimestamp } from "@/lib/base/timestamp";
import { configSchema } from "./schema";

const DAY_MS = 24 * 3600 * 1000;

/** Checks the text of `wavegate.yaml`. Throws an Error with a `file:line: message` line for each mistake. */
export function parseConfig(text: string, file: string): Config {
  if (nestsTooDeep(text)) throw new Error(`${file}:1: It is nested too deep.`);
  const lines = new LineCounter();
  const fail = (faults: { offset: number; message: string }[]) =>
    new Error(
      faults
        .toSorted((a, b) => a.offset - b.offset)
        .map(({ offset, message }) => `${file}:${lines.linePos(offset).line}: ${message}`)
        .join("\n"),
    );

  const documents = parseAllDocuments(text, {
    lineCounter: lines,
    merge: true,
    prettyErrors: false,
    logLevel: "silent",
  });
  const [broken] = documents.flatMap((each) => each.errors);
  if (broken) throw fail([{ offset: broken.pos[0], message: `This is not valid YAML: ${broken.message}.` }]);
  const [document, extra] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === null),
  );
  if (extra) throw fail([{ offset: extra.range[0], message: "The file must hold one YAML document." }]);
  if (!document) return DEFAULT_CONFIG;

  visit(document, {
    Alias(_, alias) {
      const message = `This is not valid YAML: *${alias.source} names no anchor. Put a pattern that starts with * in quotes.`;
      if (!alias.resolve(document)) throw fail([{ offset: alias.range?.[0] ?? 0, message }]);
    },
  });
  const check = () => {
    try {
      return configSchema.safeParse(withoutEmptySections(document.toJS()), { reportInput: true });
    } catch {
      throw fail([{ offset: 0, message: "Its aliases expand too far, or merge something that is no map." }]);
    }
  };
  const mistakes = (error?: z.ZodError) => error?.issues.flatMap((issue) => mistakesOf(issue)) ?? [];
  let result = check();
  if (result.error) {
    for (const mistake of mistakes(result.error)) coerceScalar(document, mistake);
    result = check();
  }
  if (result.success) return toConfig(result.data);
  throw fail(
    mistakes(result.error).map(({ path, message }) => ({ offset: offsetOf(document.contents, path), message })),
  );
}

/** A section whose entries are all commented out is null in YAML. */
function withoutEmptySections(value: unknown): unknown {
  return isFields(value) ? Object.fromEntries(Object.entries(value).filter(([, section]) => section !== null)) : value;
}

/** `3.10` is meant as text where text is wanted, and `"-2"`, as annotations spell a wave, as a number. */
function coerceScalar(document: Document, { path, wants }: Mistake): void {
  const node = document.getIn(path, true);
  if (!isScalar(node) || node.value === null) return;
  if (wants === "string") node.value = node.source;
  if (wants === "number" && /^[+-]?\d+$/.test(String(node.value))) node.value = Number(node.value);
}

/** Where the deepest key or item on the path starts, of those that exist. */
function offsetOf(node: unknown, [step, ...rest]: PropertyKey[], found = 0): number {
  const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
  const start = pair ? pair.key : item;
  return isNode(start) ? offsetOf(pair ? pair.value : item, rest, start.range?.[0] ?? found) : found;
}

/** An expiry that is a bare date lasts through that day. */
function expiryOf(written: string): number {
  return parseTimestamp(written) + (written.includes(":") ? 0 : DAY_MS);
}

function toConfig(file: z.output<typeof configSchema>): Config {
  const { repos, charts, plugins, clusters, providers, needs, waves, argocdVersion, stuckAfterSeconds } = file;
  return {
    ...{ repos, charts, plugins, clusters, providers, needs, waves, argocdVersion, stuckAfterSeconds },
    roots: file.roots.map((root) => (typeof root === "string" ? { path: root } : root)),
    ignore: file.ignore.map(({ expires, ...entry }) => (expires ? { ...entry, expires: expiryOf(expires) } : entry)),
    silences: file.silences.map((silence) => ({ ...silence, expires: expiryOf(silence.expires) })),
  };
}
