/** Sprig's functions for text. */
import { upperFirst } from "@/lib/base/upper-first";
import { sha1 } from "@noble/hashes/legacy";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils";
import { isInRange } from "@/lib/base/version-range";
import { quoted } from "./built-in-functions";
import { anything, ascii, int, takes, text, type TemplateFunctions } from "./signature";
import { fail, unsupported } from "./template-error";
import { checkSize, isNil, printed, stringMap } from "./values";

const BASE64 = /^(?:[\w+/]{4})*(?:[\w+/]{2}==|[\w+/]{3}=)?$/;

/** The values that are not nil, as text. */
export const textsOf = (values: unknown[]) => values.filter((value) => !isNil(value)).map(printed);

export function trimAll(characters: string, value: string): string {
  let [start, end] = [0, value.length];
  while (start < end && characters.includes(value.charAt(start))) start++;
  while (end > start && characters.includes(value.charAt(end - 1))) end--;
  return value.slice(start, end);
}

function joined(pieces: string[], separator: string): string {
  checkSize(pieces.length * separator.length);
  return pieces.join(separator);
}

function repeat(count: number, value: string): string {
  checkSize(count * value.length);
  return count < 0 ? fail("the count is negative") : value.repeat(count);
}

function indent(width: number, value: string): string {
  const margin = repeat(width, " ");
  return margin + joined(value.split("\n"), `\n${margin}`);
}

function substring(start: number, end: number, value: string): string {
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 ? value.length : Math.min(end, value.length)];
  return from > to || to > value.length ? fail("the range is outside the text") : value.slice(from, to);
}

const pieces = (separator: string, value: string) => (separator ? value.split(separator) : [...value]);
const numbered = (all: string[]) => stringMap(Object.fromEntries(all.map((piece, index) => [`_${index}`, piece])));

function splitn(separator: string, count: number, value: string) {
  const head = count === 0 ? [] : pieces(separator, value);
  const tail = count > 0 ? head.splice(count - 1) : [];
  return numbered(tail.length > 0 ? [...head, tail.join(separator)] : head);
}

/** Go maps one character to one, so `ß` has no upper case. */
const inCase = (change: (character: string) => string) =>
  takes([text], (value) => value.replace(/./gsu, (old) => (change(old).length === old.length ? change(old) : old)));

const lowerWords = (connector: string) =>
  takes([text], (value) =>
    /[^a-z\d_ .-]|\d[a-z]/i.test(value)
      ? unsupported("the words of this text")
      : value.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-_ ]/g, connector).toLowerCase(),
  );

function camelcase(value: string): string {
  const words = value.split(/[-_ ]/);
  if (value && !words.every((word) => /^[A-Z]?[a-z\d.]+$/.test(word))) unsupported("the words of this text");
  return words.map(upperFirst).join("");
}

export function cleanPath(path: string): string {
  const kept: string[] = [];
  const isRooted = path.startsWith("/");
  for (const name of path.split("/")) {
    if (name === ".." && (isRooted || (kept.length > 0 && kept.at(-1) !== ".."))) kept.pop();
    else if (name !== "" && name !== ".") kept.push(name);
  }
  return (isRooted ? "/" : "") + kept.join("/") || ".";
}

function fromBase64(value: string): string {
  try {
    if (BASE64.test(value))
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(
        Uint8Array.from(atob(value), (byte) => byte.charCodeAt(0)),
      );
  } catch {
    // Sprig gives the words of its error, or bytes that are not text.
  }
  return unsupported("this for text that is not Base64 of text");
}

export const TEXT_FUNCTIONS: TemplateFunctions = {
  toString: takes([anything], printed),
  toStrings: takes([anything], (values) => textsOf([values].flat())),
  cat: (...values) => textsOf(values).join(" "),
  quote: (...values) => textsOf(values).map(quoted).join(" "),
  squote: (...values) =>
    textsOf(values)
      .map((value) => `'${value}'`)
      .join(" "),
  lower: inCase((character) => character.toLowerCase()),
  upper: inCase((character) => character.toUpperCase()),
  title: takes([ascii], (value) => value.replace(/\b[a-z]/g, (first) => first.toUpperCase())),
  kebabcase: lowerWords("-"),
  snakecase: lowerWords("_"),
  camelcase: takes([text], camelcase),
  nospace: takes([ascii], (value) => value.replace(/\s/g, "")),
  trim: takes([text], (value) => value.trim()),
  trimAll: takes([text, text], trimAll),
  trimPrefix: takes([text, text], (prefix, value) => value.slice(value.startsWith(prefix) ? prefix.length : 0)),
  trimSuffix: takes([text, text], (end, value) =>
    value.slice(0, value.length - (value.endsWith(end) ? end.length : 0)),
  ),
  trunc: takes([int, ascii], (count, value) => (count < 0 ? value.slice(count) : value.slice(0, count))),
  substr: takes([int, int, ascii], substring),
  repeat: takes([int, text], repeat),
  replace: takes([text, text, text], (old, by, value) => joined(old ? value.split(old) : ["", ...value, ""], by)),
  contains: takes([text, text], (part, value) => value.includes(part)),
  hasPrefix: takes([text, text], (prefix, value) => value.startsWith(prefix)),
  hasSuffix: takes([text, text], (suffix, value) => value.endsWith(suffix)),
  indent: takes([int, text], indent),
  nindent: takes([int, text], (width, value) => `\n${indent(width, value)}`),
  join: takes([text, anything], (separator, values) => joined(textsOf([values].flat()), separator)),
  splitList: takes([text, text], pieces),
  split: takes([text, text], (separator, value) => numbered(pieces(separator, value))),
  splitn: takes([text, int, text], splitn),
  base: takes([text], (path) => path.split("/").findLast(Boolean) ?? (path ? "/" : ".")),
  dir: takes([text], (path) => cleanPath(path.slice(0, path.lastIndexOf("/") + 1))),
  ext: takes([text], (path) => /\.[^./]*$/.exec(path)?.[0] ?? ""),
  clean: takes([text], cleanPath),
  b64enc: takes([text], (value) => btoa(Array.from(utf8ToBytes(value), (byte) => String.fromCharCode(byte)).join(""))),
  b64dec: takes([text], fromBase64),
  sha1sum: takes([text], (value) => bytesToHex(sha1(utf8ToBytes(value)))),
  sha256sum: takes([text], (value) => bytesToHex(sha256(utf8ToBytes(value)))),
  semverCompare: takes(
    [text, text],
    (range, version) => isInRange(version, range) ?? fail("the range or the version is malformed"),
  ),
};
