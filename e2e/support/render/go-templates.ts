/** Go templates made at random, most of them well typed, for comparison with a real engine. */

export const TEMPLATE_DATA = JSON.stringify({
  name: "My_App-v2",
  path: "apps/prod/../eu-1/config.yaml",
  version: "v1.29.4-eks-036c24b",
  empty: "",
  n: 2,
  zero: 0,
  half: 1.5,
  account: 123456789012,
  on: true,
  none: null,
  tags: ["b", "a", "", "b"],
  mixed: [1, "1", null, false, { a: 1 }],
  map: { y: 2, x: { z: "deep", e: "" }, none: null, 10: "ten", 9: [] },
  other: { y: 0, x: { z: "", w: true }, none: "set", 9: { a: 1 }, 10: null },
});

const words = (text) => text.trim().split(/\s+/);
const quoted = (texts) => texts.map((text) => JSON.stringify(text));

const LEAVES = {
  s: [
    ...words(".name .path .version .empty .map.x.z $.name `a\\b`"),
    ...quoted([
      "",
      "a",
      "b",
      "x",
      "y",
      "z",
      "none",
      "-",
      "/",
      ".",
      "12",
      "-3",
      "1.5",
      "a,b,,c",
      " a b\n c ",
      "<é&ß'*>",
    ]),
    ...quoted(["HTTPServer", "fooBar baz", "us-east-1", "k8s", "/../a/", "YQ==", "yes", "0644", '{"a":[1e6]}', "null"]),
  ],
  i: words("0 1 2 3 -1 -2 7"),
  b: words("true false .on"),
  l: [".tags", ".mixed", "(list)", "(list 1 2)"],
  m: [".map", ".other", ".map.x", "(dict)"],
  a: words(".n .zero .half .account .none .missing .map.none .map.missing .missing.deeper 1.0 2.5 nil"),
  // Formats, regular expressions, their replacements, version ranges and versions.
  f: quoted(["%s-%s", "%v/%v", "%03d %q", "%-4s|%5v", "%.2s %t", "%x%%%d", "%.0f %v"]),
  r: quoted(["", "a*", "[a-z]+", "(.)_(.)", "^(\\w+)-(v\\d)?", "[/.]", "(?i)APP|$", "(", "\\b"]),
  t: quoted(["", "${2}$1", "$1x", "$$1", "$0$", "<$9>"]),
  c: quoted([">=1.29", ">=1.29-0", "<1.30.0-0", "~1.29.x", "^1.2 || 2.x", "!=1.29.4", "1.2 - 1.30", ">1, <=2", "new"]),
  v: [".version", ...quoted(["1.29.4", "v1.30", "2", "2.1.0-rc.1", "1.2.3+k3s1", "latest"])],
};

/** For each type of result, the functions that give it, each with the types of its arguments. */
const CALLS = {
  s: words(`
    print:aa print:asa println:aa printf:fss printf:fis printf:faa printf:fsb urlquery:a toString:a cat:asa quote:as
    squote:as lower:s upper:s title:s kebabcase:s snakecase:s camelcase:s nospace:s trim:s trimAll:ss trimPrefix:ss
    trimSuffix:ss trunc:is substr:iis repeat:is replace:sss indent:is nindent:is join:sl join:sa base:s dir:s ext:s
    clean:s b64enc:s b64dec:s sha1sum:s sha256sum:s regexFind:rs regexReplaceAll:rst regexReplaceAllLiteral:rst
    regexQuoteMeta:s kindOf:a toJson:a toRawJson:a toPrettyJson:a default:ss`),
  i: words("len:s len:l len:m int:a atoi:s"),
  b: words(`
    not:a eq:ss eq:aa eq:iii ne:ss ne:aa lt:ss le:ii gt:aa ge:ii contains:ss hasPrefix:ss hasSuffix:ss regexMatch:rs
    semverCompare:cv empty:a all:aa any:aa kindIs:sa deepEqual:aa hasKey:ms has:al has:sl`),
  l: words(`
    list:aas concat:ll sortAlpha:l toStrings:l splitList:ss regexFindAll:rsi regexSplit:rsi until:i untilStep:iii
    pluck:smm rest:l initial:l append:la prepend:la reverse:l slice:li slice:lii compact:l uniq:l without:ls`),
  m: words(`
    dict:sasa dict:sas set:msa unset:ms pick:mss omit:mss merge:mm mergeOverwrite:mm deepCopy:m split:ss splitn:sis`),
  a: words(`
    and:aa or:aa index:ms index:li index:mss default:aa coalesce:aaa ternary:aab int64:a float64:a add:aia add1:a
    sub:ai mul:ai div:ai mod:ai max:ai min:ai get:ms dig:ssam dig:sam first:l last:l mustFromJson:s fail:s`),
};

export const GENERATED_FUNCTIONS = Object.values(CALLS).flatMap((calls) => calls.map((call) => call.split(":")[0]));

/** Each capital letter stands for an expression of that type, and C for any call. */
const SHAPES = [
  ...Array.from({ length: 8 }, () => "{{ C }}"),
  ...Array.from({ length: 4 }, () => "{{ C | toJson }}"),
  "a {{- A -}} b {{- /* note */}} {{ (C).x }}",
  "{{ if C }}a{{ else if A }}b{{ else }}c{{ end }}",
  "{{ with $v := A }}{{ . }}{{ $v }}{{ else with C }}{{ . }}{{ else }}-{{ end }}",
  "{{ range $k, $v := A }}{{ $k }}={{ $v }},{{ else }}none{{ end }}",
  "{{ range C }}{{ if not . }}{{ continue }}{{ end }}{{ kindOf . }}{{ break }}{{ end }}",
  "{{ $v := A }}{{ range L }}{{ $v = . }}{{ end }}{{ $v }}",
  "{{ $v := C }}{{ .map }}{{ .other }}",
  "{{ keys M M | sortAlpha }} {{ values M | toStrings | sortAlpha }}",
];

const TOKENS = words(
  `if else end range with break ( ) | := = , $v $ . .name .tags .a-b -1 'ab' "a" - /* */ not nil {{ }}`,
);

/** The same seed gives the same templates. */
export function sampleTemplates(seed, count) {
  let state = seed;
  const below = (limit) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * limit);
  const oneOf = (choices) => choices[below(choices.length)];
  const some = (make) => Array.from({ length: 1 + below(3) }, make);

  function expression(wanted, depth) {
    const type = wanted === "a" ? oneOf("aasiblm") : wanted;
    return depth > 0 && CALLS[type] && below(3) === 0 ? `(${call(type, depth)})` : oneOf(LEAVES[type]);
  }

  function call(type, depth) {
    const [name, types] = oneOf(CALLS[type]).split(":");
    const args = [...types].map((wanted) => expression(below(20) === 0 ? "a" : wanted, depth - 1));
    if (below(40) === 0) args.pop();
    return (args.length > 0 && below(2) === 0 ? [args.pop(), "|", name, ...args] : [name, ...args]).join(" ");
  }

  const fill = (letter) => (letter === "C" ? call(oneOf("sssibblmaa"), 2) : expression(letter.toLowerCase(), 1));
  const slip = () =>
    oneOf(["{{ if .empty }}", "{{ end }}", ...some(() => `{{ ${some(() => oneOf(TOKENS)).join(" ")} }}`)]);
  const template = () => (below(10) === 0 ? some(slip).join("") : oneOf(SHAPES).replace(/\b[A-Z]\b/g, fill));
  return [...new Set(Array.from({ length: count }, template))];
}
