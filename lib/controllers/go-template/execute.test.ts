import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { GoTemplates } from "./execute";
import { TemplateError, Unsupported } from "./template-error";

const data = () => ({ name: "My_App", n: 2, empty: "", tags: ["a", "b"], map: { y: 2, x: { z: "deep" } } });
const render = (template, missingKey = "default") => new GoTemplates().render(template, data(), missingKey);

describe("Go templates", () => {
  it.each([
    ["{{ .name }}-{{.map.x.z}}", "My_App-deep"],
    ["a {{- /* note */ -}} b {{- 1 }} {{-1}}", "ab1 -1"],
    ["{{ .missing }} {{ .missing.deeper }}", "<no value> <no value>"],
    ["{{ .tags }} {{ .map }}", "[a b] map[x:map[z:deep] y:2]"],
    ['{{ if .empty }}a{{ else if eq .name "x" "My_App" }}b{{ else }}c{{ end }}', "b"],
    ["{{ with .map.x }}{{ .z }}{{ $.n }}{{ end }}{{ with .empty }}a{{ else }}b{{ end }}", "deep2b"],
    ["{{ range $k, $v := .map }}{{ $k }},{{ end }}{{ range $t := .tags }}{{ $t }}{{ end }}", "x,y,ab"],
    [
      "{{ range until 5 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}",
      "02",
    ],
    ['{{ $s := "" }}{{ range .tags }}{{ $s = print $s . }}{{ end }}{{ $s }}', "ab"],
    ['{{ define "x" }}<{{ . }}>{{ end }}{{ template "x" .n }}', "<2>"],
    ['{{ or .empty "b" }} {{ and .empty (fail "no") }}|{{ "}}" }}', "b |}}"],
    ['{{ (index .map "x").z }} {{ index .tags 1 }} {{ len .tags }} {{ (split "/" "a/b")._1 }}', "deep b 2 b"],
    ['{{ .missing | default "d" | upper | quote }} {{ dig "x" "q" "none" .map }}', '"D" none'],
    ['{{ printf "%s-%03d-%q" .name 7 "a" }}', 'My_App-007-"a"'],
    ['{{ regexReplaceAll "(.)_(.)" .name "${2}$1" }} {{ .name | replace "_" "." | trimSuffix "p" }}', "MAypp My.Ap"],
    ['{{ regexSplit "-" "a-b-c" 2 }} {{ regexSplit "-" "-a-" -1 }} {{ regexSplit "" "ab" -1 }}', "[a b-c] [ a ] [a b]"],
    ["{{ toYaml .map | nindent 2 }}", '\n  x:\n    z: deep\n  "y": 2'],
    ['{{ merge (dict "y" 9) .map | toJson }}', '{"x":{"z":"deep"},"y":9}'],
    [
      '{{ "a" | sha256sum | trunc 8 }} {{ "é" | b64enc | b64dec }} {{ semverCompare ">=1.2, <2" "v1.4.0" }}',
      "ca978112 é true",
    ],
    ['{{ ternary "a" "b" (has "a" .tags) }} {{ base "x/y/" }} {{ dir "x/y/z" }}', "a y x/y"],
    ['{{ fromJson "" | default "d" }} {{ (fromJson "[1000000]") }} {{ fromJson "{" }}', "d [1e+06] <no value>"],
    ["{{ .constructor }} {{ index . `__proto__` }}", "<no value> <no value>"],
  ])("%s", (template, output) => expect(render(template)).toBe(output));

  it("refuses a missing key under missingkey=error", () => {
    expect(() => render("{{ .missing }}", "error")).toThrow('no entry for key "missing"');
  });

  it.each([
    "{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}",
    '{{ define "x" }}{{ template "x" }}{{ end }}{{ template "x" }}',
    '{{ $s := "ab" }}{{ range until 99 }}{{ $s = print $s $s }}{{ end }}',
    "{{ $l := list }}{{ range until 99 }}{{ $l = list $l $l }}{{ end }}",
    '{{ repeat 999999999 "ab" }}',
    '{{ set . "self" . }}',
    '{{ env "HOME" }}',
  ])("stops %s", (template) => expect(() => render(template)).toThrow(TemplateError));

  it.each(["{{ if false }}{{ now }}{{ end }}", '{{ printf "%s" .n }}', '{{ trunc 1 "é" }}', '{{ int "010" }}'])(
    "claims no result for %s",
    (template) => expect(() => render(template)).toThrow(Unsupported),
  );

  it("throws nothing but a TemplateError", () => {
    const words = [
      ..."{{ }} {{- -}} if else end range with define template ( ) | := = , $x $ . .name .tags .map 1 -1 'a' \"a\" ` /* */".split(
        " ",
      ),
      ..."index slice printf dict merge set until regexFind toYaml eq and tpl nil".split(" "),
    ];
    const action = fc.array(fc.constantFrom(...words), { maxLength: 6 }).map((list) => `{{ ${list.join(" ")} }}`);
    fc.assert(
      fc.property(fc.array(fc.oneof(action, action, fc.string()), { maxLength: 4 }), (pieces) => {
        try {
          expect(render(pieces.join(""))).toBeTypeOf("string");
        } catch (error) {
          expect(error).toBeInstanceOf(TemplateError);
        }
      }),
      { numRuns: 3000 },
    );
  });
});
