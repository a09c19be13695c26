/** A refused apply quotes what was sent: as a JSON patch, a Go value, or a slice of the request. */
import { MASK } from "./secret-names";

const OBJECT_START = /map\[|\{/g;
const HAS_VALUE = /[\w"]: ?(?![ {]|(?:true|false|null|-?\d{1,3})\s?[,}])/;
const ONLY_NAMES_AN_OBJECT = /^\{ kind: \w+, (?:namespace: ["\w.-]+, )?name: ["\w.:-]+ \}$/;
const FINALIZER_PATCH = /^\{"op":"(?:test|remove)","path":"\/metadata\/finalizers\/\d+"(?:,"value":"[\w./-]+")?\}$/;
const REFUSED_VALUE =
  /((?:Invalid|Unsupported|Duplicate) value: )(?:"(?:[^"\\]|\\[^])*"?|(?:\[\]string\{|\[")[^\n]*?(?=: |\n|$)|-?\d+)/g;
/** Fields that say where and how much, and hold no credential. The path of a Secret's key ends in a bracket. */
const PLAIN_FIELD =
  /(?:\.(?:port|\w+Port|replicas|selector|protocol|type|storage|storageClassName|clusterIP|schedule|(?:requests|limits)(?:\[[\w./-]+\])?|(?:clusterIPs|storedVersions|ports|accessModes)\[\d+\])|metadata\.(?:name|namespace|labels)|\]\.name): $/;
const SELECTOR_START = /(?:\.selector|metadata\.labels): Invalid value: (?:&?v1\.LabelSelector|map\[string\]string)?$/;
const REQUEST_SLICE = /(error found in #\d+ byte of )[^\n]*/g;
const UNIFIED_DIFF = /@@ -\d+(?:,\d+)? \+\d+[^]*/;
const UNMARSHALLED_VALUE = /(cannot unmarshal !!\w{1,9} )`[^`\n]*`/g;

/** The index after the bracket that closes the one at `open`, or the end of a text that was cut short. */
function endOfObject(text: string, open: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = open; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return text.length;
}

/** Braces that hold no value but switches, as in `{.status.phase}` and `{"approved":true}`, stay. So does a selector. */
function hideObjects(text: string): string {
  let result = "";
  let done = 0;
  OBJECT_START.lastIndex = 0;
  for (let start = OBJECT_START.exec(text); start; start = OBJECT_START.exec(text)) {
    const end = endOfObject(text, OBJECT_START.lastIndex - 1);
    const object = text.slice(start.index, end);
    const isPlain =
      ONLY_NAMES_AN_OBJECT.test(object) ||
      FINALIZER_PATCH.test(object) ||
      SELECTOR_START.test(text.slice(Math.max(0, start.index - 80), start.index));
    result += text.slice(done, start.index) + (HAS_VALUE.test(object) && !isPlain ? MASK : object);
    done = OBJECT_START.lastIndex = end;
  }
  return result + text.slice(done);
}

function withoutRefusedValue(whole: string, lead: string, at: number, text: string): string {
  return PLAIN_FIELD.test(text.slice(Math.max(0, at - 80), at)) ? whole : lead + MASK;
}

export function hideQuotedObjects(text: string): string {
  return hideObjects(text.replace(REFUSED_VALUE, withoutRefusedValue))
    .replace(UNIFIED_DIFF, MASK)
    .replace(REQUEST_SLICE, `$1${MASK}`)
    .replace(UNMARSHALLED_VALUE, `$1${MASK}`);
}
