import { sha1 } from "@noble/hashes/legacy";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { RE2JS } from "re2js";
import { decodeText } from "@/lib/base/yaml/decode";
import { checkSize, list, printed, text, whole, type TemplateFunction } from "./values";

const present = (values: unknown[]) => values.filter((value) => value !== undefined && value !== null);
const bytes = (value: unknown) => new TextEncoder().encode(text(value));
const words = (value: unknown) =>
  text(value)
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .split(/[\s_-]+/)
    .filter(Boolean);
const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** A name that DNS takes, as Argo CD makes it. */
export function normalizeName(name: string): string {
  return trimAll(
    "-.",
    name
      .toLowerCase()
      .replace(/[^-a-z\d.]/gu, "-")
      .slice(0, 253),
  );
}

function trimAll(characters: string, value: string): string {
  let [start, end] = [0, value.length];
  while (start < end && characters.includes(value.charAt(start))) start++;
  while (end > start && characters.includes(value.charAt(end - 1))) end--;
  return value.slice(start, end);
}

function slugify(...args: unknown[]): string {
  const limit = args.length > 1 ? whole(args[0]) : 50;
  const plain = text(args.at(-1))
    .normalize("NFKD")
    .replace(/\p{M}|['"]/gu, "")
    .replaceAll("&", "and")
    .replaceAll("@", "at");
  const slug = trimAll("-_", plain.toLowerCase().replace(/[^a-z\d_]+/g, "-"));
  if (slug.length <= limit) return slug;
  const wordEnd = args.length > 2 && args[1] === false ? -1 : slug.lastIndexOf("-", limit);
  return trimAll("-_", slug.slice(0, wordEnd > 0 ? wordEnd : limit));
}

function joined(pieces: string[], separator: string): string {
  checkSize(pieces.length * separator.length);
  return pieces.join(separator);
}

function indent(width: unknown, value: unknown): string {
  const margin = " ".repeat(checkSize(whole(width)));
  return margin + joined(text(value).split("\n"), `\n${margin}`);
}

function printf(format: unknown, ...args: unknown[]): string {
  let size = 0;
  return text(format).replace(
    /%([-0+]?)(\d{0,4})(?:\.(\d{1,2}))?([a-zA-Z%])/g,
    (_, flag: string, width: string, digits?: string, verb?: string) => {
      if (verb === "%") return "%";
      if (args.length === 0) return `%!${verb}(MISSING)`;
      const value = args.shift();
      let body = printed(value);
      if (verb === "q") body = JSON.stringify(body);
      else if (verb === "f") body = Number(value).toFixed(Number(digits ?? 6));
      else if (verb === "x") body = typeof value === "number" ? value.toString(16) : bytesToHex(bytes(value));
      else if (digits) body = body.slice(0, Number(digits));
      checkSize((size += body.length + Number(width)));
      return flag === "-" ? body.padEnd(Number(width)) : body.padStart(Number(width), flag === "0" ? "0" : " ");
    },
  );
}

/** Matches with RE2, as Go does, so the time is linear in the text. */
function matchesOf(pattern: unknown, value: unknown) {
  const source = text(value);
  checkSize((text(pattern).length * source.length) / 10);
  const matcher = RE2JS.compile(text(pattern)).matcher(source);
  const matches: { start: number; end: number; groups: string[] }[] = [];
  while (matcher.find()) {
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, index) => matcher.group(index) ?? "");
    const touchesLast = groups[0] === "" && matches.at(-1)?.end === matcher.start();
    if (!touchesLast) matches.push({ start: matcher.start(), end: matcher.end(), groups });
    checkSize((matches.length * source.length) / 100);
  }
  return matches;
}

function replaceMatches(pattern: unknown, value: unknown, replace: (groups: string[]) => string): string {
  let result = "";
  let position = 0;
  for (const { start, end, groups } of matchesOf(pattern, value)) {
    checkSize((result += text(value).slice(position, start) + replace(groups)).length);
    position = end;
  }
  return result + text(value).slice(position);
}

/** Splits into at most `count` pieces, if that is not negative. An empty match at either end makes none. */
function regexSplit(pattern: unknown, value: unknown, count: unknown): string[] {
  const source = text(value);
  const cuts = matchesOf(pattern, source).filter(({ start, end }) => end > 0 && start < source.length);
  const used = whole(count) > 0 ? cuts.slice(0, whole(count) - 1) : cuts;
  const pieces = [...used, undefined].map((cut, index) => source.slice(used[index - 1]?.end, cut?.start));
  return whole(count) === 0 ? [] : pieces;
}

function cleanPath(path: string): string {
  const kept: string[] = [];
  for (const name of path.split("/")) {
    if (name === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (name !== "" && name !== ".") kept.push(name);
  }
  return (path.startsWith("/") ? "/" : "") + kept.join("/") || ".";
}

const numbered = (pieces: string[]) => Object.fromEntries(pieces.map((piece, index) => [`_${index}`, piece]));
const firstOf = <T>(items: T[], count: unknown) => (whole(count) < 0 ? items : items.slice(0, whole(count)));

export const TEXT_FUNCTIONS: Record<string, TemplateFunction> = {
  print: (...args) =>
    args
      .map(
        (item, index) =>
          (index > 0 && typeof item !== "string" && typeof args[index - 1] !== "string" ? " " : "") + printed(item),
      )
      .join(""),
  println: (...args) => `${args.map(printed).join(" ")}\n`,
  printf,
  toString: (value: unknown) => printed(value),
  toStrings: (values) => list(values).map(printed),
  cat: (...args) => present(args).map(printed).join(" "),
  quote: (...args) =>
    present(args)
      .map((value) => JSON.stringify(printed(value)))
      .join(" "),
  squote: (...args) =>
    present(args)
      .map((value) => `'${printed(value)}'`)
      .join(" "),
  lower: (value) => text(value).toLowerCase(),
  upper: (value) => text(value).toUpperCase(),
  title: (value) => text(value).replace(/\b[a-z]/g, capital),
  kebabcase: (value) => words(value).join("-").toLowerCase(),
  snakecase: (value) => words(value).join("_").toLowerCase(),
  camelcase: (value) => words(value).map(capital).join(""),
  nospace: (value) => text(value).replace(/\s/g, ""),
  trim: (value) => text(value).trim(),
  trimAll: (characters, value) => trimAll(text(characters), text(value)),
  trimPrefix: (prefix, value) => text(value).slice(text(value).startsWith(text(prefix)) ? text(prefix).length : 0),
  trimSuffix: (suffix, value) =>
    text(value).slice(0, suffix && text(value).endsWith(text(suffix)) ? -text(suffix).length : undefined),
  trunc: (count, value) => (whole(count) < 0 ? text(value).slice(whole(count)) : text(value).slice(0, whole(count))),
  substr: (start, end, value) => text(value).slice(Math.max(0, whole(start)), whole(end) < 0 ? undefined : whole(end)),
  repeat: (count, value) => text(value).repeat(checkSize(whole(count) * text(value).length) && whole(count)),
  replace: (old, replacement, value) => joined(text(value).split(text(old)), text(replacement)),
  contains: (part, value) => text(value).includes(text(part)),
  hasPrefix: (prefix, value) => text(value).startsWith(text(prefix)),
  hasSuffix: (suffix, value) => text(value).endsWith(text(suffix)),
  indent,
  nindent: (width, value) => `\n${indent(width, value)}`,
  join: (separator, values) => joined(present([values].flat()).map(printed), text(separator)),
  splitList: (separator, value) => text(value).split(text(separator)),
  split: (separator, value) => numbered(text(value).split(text(separator))),
  splitn: (separator, count, value) => {
    const pieces = text(value).split(text(separator));
    const tail = pieces.splice(Math.max(0, whole(count) - 1));
    return numbered(tail.length > 0 ? [...pieces, tail.join(text(separator))] : pieces);
  },
  base: (path) => text(path).split("/").findLast(Boolean) ?? (path ? "/" : "."),
  dir: (path) => cleanPath(text(path).slice(0, text(path).lastIndexOf("/") + 1)),
  ext: (path) => /\.[^./]*$/.exec(text(path))?.[0] ?? "",
  clean: (path) => cleanPath(text(path)),
  b64enc: (value) => btoa(Array.from(bytes(value), (byte) => String.fromCharCode(byte)).join("")),
  b64dec: (value) => decodeText(Uint8Array.from(atob(text(value)), (character) => character.charCodeAt(0))),
  sha1sum: (value) => bytesToHex(sha1(bytes(value))),
  sha256sum: (value) => bytesToHex(sha256(bytes(value))),
  urlquery: (value) => encodeURIComponent(printed(value)).replaceAll("%20", "+"),
  regexMatch: (pattern, value) => matchesOf(pattern, value).length > 0,
  regexFind: (pattern, value) => matchesOf(pattern, value)[0]?.groups[0] ?? "",
  regexFindAll: (pattern, value, count) =>
    firstOf(
      matchesOf(pattern, value).map(({ groups }) => groups[0]),
      count,
    ),
  regexSplit,
  regexReplaceAllLiteral: (pattern, value, replacement) => replaceMatches(pattern, value, () => text(replacement)),
  regexReplaceAll: (pattern, value, replacement) =>
    replaceMatches(pattern, value, (groups) => {
      checkSize((text(replacement).split("$").length - 1) * (groups[0]?.length ?? 0));
      return text(replacement).replace(
        /\$(?:\{(\w+)\}|(\w+))/g,
        (_, braced?: string, bare?: string) => groups[Number(braced ?? bare)] ?? "",
      );
    }),
  normalize: (value) => normalizeName(text(value)),
  slugify,
};
