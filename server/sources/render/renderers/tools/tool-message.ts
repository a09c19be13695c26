import { parseDocument, splitDocuments } from "@/lib/base/yaml/documents";
import { scrub } from "@/lib/kube/redact/scrub";
import { MASK, namesSecret } from "@/lib/kube/redact/secret-names";
import { isFields } from "@/lib/model/kube";
import type { Stage } from "@/server/sources/render/stage/stage";

const MAX_CHARACTERS = 1200;
const SHORTEST_SECRET = 4;
const NOISE = /^(# Warning|WARNING|level=(WARN|INFO)|Use --debug|\s*$)/;
/** Go prints whole objects in some errors. */
const OBJECT_DUMP = /(map\[|\{"|\{\\"|\[\]byte|\[apiVersion|"apiVersion:|\bapiVersion: ).*/s;

function collect(value: unknown, isSecret: boolean, into: Set<string>): void {
  if (Array.isArray(value)) for (const item of value) collect(item, isSecret, into);
  else if (isFields(value)) {
    const namesOne = typeof value.name === "string" && namesSecret(value.name);
    for (const [key, child] of Object.entries(value)) {
      const holdsData = key === "literals" || (value.kind === "Secret" && /^(stringD|d)ata$/.test(key));
      collect(child, isSecret || holdsData || namesSecret(key) || (namesOne && key === "value"), into);
    }
  } else if (isSecret && (typeof value === "string" || typeof value === "number")) {
    const text = String(value);
    for (const piece of [...text.split("\n"), text.slice(text.indexOf("=") + 1), Buffer.from(text).toString("base64")])
      if (piece.trim().length >= SHORTEST_SECRET) into.add(piece.trim());
  }
}

function unlessInvalid<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

function secretsOn(stage: Stage, into: Set<string>): void {
  for (const [path, bytes] of stage.files) {
    if (/(^|[./])env$/.test(path)) collect(bytes.toString().split("\n"), true, into);
    if (!/\.(ya?ml|json)$/.test(path) || path.includes("/crds/")) continue;
    for (const document of unlessInvalid(() => splitDocuments(bytes.toString())) ?? [])
      collect(
        unlessInvalid(() => parseDocument(document)),
        false,
        into,
      );
  }
}

/** A program's error, without anything of its input that could be a secret. All of `given` is taken for one. */
export function toolMessage(stderr: string, stage: Stage, given?: unknown, names: Iterable<string> = []): string {
  const secrets = new Set<string>();
  secretsOn(stage, secrets);
  const values = new Set<string>();
  collect(given, true, values);
  // A short value, or one that also names a file or is among `names`, is far more likely to be a word of the message.
  const paths = [...stage.files.keys(), ...names].join("\n");
  for (const value of values) if (value.length >= 8 && !paths.includes(value)) secrets.add(value);

  let text = stderr
    .split("\n")
    .filter((line) => !NOISE.test(line))
    .join("\n")
    .replace(/^Error: /, "");
  for (const secret of [...secrets].sort((a, b) => b.length - a.length)) text = text.replaceAll(secret, MASK);
  text = scrub(text.replace(OBJECT_DUMP, MASK).replace(/(cannot unmarshal \S+ )`[^`]*`/g, `$1${MASK}`))
    .replace(/\s+/g, " ")
    .trim();
  return text.length > MAX_CHARACTERS
    ? `${text.slice(0, MAX_CHARACTERS / 3)} … ${text.slice((-2 * MAX_CHARACTERS) / 3)}`
    : text;
}
