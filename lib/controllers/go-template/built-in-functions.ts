/** The functions of Go's text/template itself, but for `and` and `or`, which evaluate their own arguments. */
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils";
import { anything, takes, takesMore, text, type TemplateFunctions } from "./signature";
import { fail, unsupported } from "./template-error";
import { checkSize, integerOf, isMap, isNil, isStringMap, isTrue, kindOf, own, printed } from "./values";

function comparable(a: unknown, b: unknown) {
  const [left, right] = [integerOf(a) ?? a, integerOf(b) ?? b];
  if (typeof left !== typeof right || typeof left === "object")
    fail(`it cannot compare ${kindOf(a)} with ${kindOf(b)}`);
  return [left, right] as [string, string];
}

function isEqual(a: unknown, b: unknown): boolean {
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  const [left, right] = comparable(a, b);
  return left === right;
}

function isLess(a: unknown, b: unknown): boolean {
  const [left, right] = comparable(a, b);
  return typeof a === "boolean" ? fail("a bool has no order") : left < right;
}

function itemOf(parent: unknown, key: unknown): unknown {
  if (isMap(parent)) return own(parent, text(key)) ?? (isStringMap(parent) ? "" : null);
  if (typeof parent === "string") unsupported("the index of a string");
  if (!Array.isArray(parent)) fail(`it cannot look into ${isNil(parent) ? "a missing value" : kindOf(parent)}`);
  const position = Number(integerOf(key) ?? fail(`a list has no index of type ${kindOf(key)}`));
  return position in parent ? parent[position] : fail("the index is out of range");
}

function lengthOf(value: unknown): number {
  if (typeof value === "string") return utf8ToBytes(value).length;
  return isMap(value) || Array.isArray(value) ? Object.keys(value).length : fail(`${kindOf(value)} has no length`);
}

/** A string as Go's `%q` writes it. */
export function quoted(value: string): string {
  return /[^\p{L}\p{M}\p{N}\p{P}\p{S} \n\r\t]/u.test(value) ? unsupported("an escape") : JSON.stringify(value);
}

/** Undefined where Go writes a complaint in the value's place, or applies the verb to each of its items. */
function formatted(verb: string, value: unknown, precision?: string): string | undefined {
  const integer = integerOf(value);
  if (precision !== undefined)
    return verb === "s" && typeof value === "string" ? [...value].slice(0, Number(precision)).join("") : undefined;
  if (verb === "v" || (verb === "t" && typeof value === "boolean")) return printed(value);
  if (integer !== undefined) return verb === "d" || verb === "x" ? integer.toString(verb === "d" ? 10 : 16) : undefined;
  if (typeof value !== "string") return undefined;
  return verb === "s"
    ? value
    : verb === "q"
      ? quoted(value)
      : verb === "x"
        ? bytesToHex(utf8ToBytes(value))
        : undefined;
}

function printf(format: string, values: unknown[]): string {
  let size = 0;
  const result = format.replace(
    /%([-0]?)([1-9]\d{0,3})?(?:\.(\d{1,3}))?(.?)/gs,
    (whole, flag: string, width = "0", precision: string | undefined, verb: string) => {
      if (whole === "%%") return "%";
      const value = values.shift();
      // `%.0f` is how a large number from a file is written out in full.
      const isWhole = verb === "f" && Number.isSafeInteger(value) && Number(precision ?? 6) <= 20;
      const body = isWhole ? Number(value).toFixed(Number(precision ?? 6)) : formatted(verb, value, precision);
      const padding = Math.max(0, Number(width) - [...(body ?? "")].length);
      const isPlain =
        width === "0" || (typeof (integerOf(value) ?? value) !== "object" && !(flag === "0" && body?.startsWith("-")));
      if (value === undefined || body === undefined || !isPlain) unsupported(`%${verb} of ${kindOf(value)}`);
      checkSize((size += body.length + padding));
      return flag === "-" ? body + " ".repeat(padding) : (flag || " ").repeat(padding) + body;
    },
  );
  return values.length > 0 ? unsupported("a format with too many values") : result;
}

const isSpaced = (items: unknown[], index: number) =>
  index > 0 && typeof items[index] !== "string" && typeof items[index - 1] !== "string";

const print = (...items: unknown[]) =>
  items.map((item, index) => (isSpaced(items, index) ? " " : "") + printed(item)).join("");

export const BUILT_IN_FUNCTIONS: TemplateFunctions = {
  not: takes([anything], (value) => !isTrue(value)),
  eq: takesMore([anything, anything], anything, (a, b, more) => [b, ...more].some((other) => isEqual(a, other))),
  ne: takes([anything, anything], (a, b) => !isEqual(a, b)),
  lt: takes([anything, anything], isLess),
  le: takes([anything, anything], (a, b) => !isLess(b, a)),
  gt: takes([anything, anything], (a, b) => isLess(b, a)),
  ge: takes([anything, anything], (a, b) => !isLess(a, b)),
  len: takes([anything], (value) => BigInt(lengthOf(value))),
  index: takesMore([anything], anything, (root, keys) => keys.reduce(itemOf, root ?? fail("the value is missing"))),
  print,
  println: (...items) => `${items.map(printed).join(" ")}\n`,
  printf: takesMore([text], anything, printf),
  urlquery: (...items) =>
    encodeURIComponent(print(...items.map((item) => item ?? "<no value>")))
      .replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`)
      .replaceAll("%20", "+"),
};
