import { describe, expect, it } from "vitest";
import { excerptOf } from "./excerpt";

const shown = (text, line) => excerptOf(text.split("\n"), line).map(({ number, text }) => `${number} ${text}`);

describe("an excerpt", () => {
  it("names the object at a line and shows its order", () => {
    const text = `kind: Namespace
---
apiVersion: v1
kind: Secret # canary
metadata:
  name: db
  annotations:
    note: canary
    argocd.argoproj.io/sync-wave: "-1"
stringData:
  name: canary
---
kind: Pod`;
    expect(shown(text, 3)).toEqual([
      "3 apiVersion: v1",
      "4 kind: Secret",
      "5 metadata:",
      "6   name: db",
      "7   annotations:",
      '9     argocd.argoproj.io/sync-wave: "-1"',
    ]);
  });

  it("keeps to one item of a List", () => {
    const text = "kind: List\nitems:\n- kind: A\n  metadata:\n    name: a\n- kind: B\n  metadata:\n    name: b";
    expect(shown(text, 6)).toEqual(["6 - kind: B", "7   metadata:", "8     name: b"]);
  });

  it("reads a template", () => {
    const text = "{{- if .Values.on }}\nkind: Application\nmetadata:\n  name: {{ .Release.Name }}-shop\n{{- end }}";
    expect(shown(text, 1)).toEqual(["2 kind: Application", "3 metadata:", "4   name: {{ .Release.Name }}-shop"]);
  });

  it.each([
    [
      "a manifest inside a Secret",
      "kind: Secret\nstringData:\n  file: |\n    kind: canary\n    metadata:\n      name: canary",
      5,
    ],
    ["one line of JSON", '{"kind": "Secret", "stringData": {"a": "canary"}}', 1],
    ["JSON with several keys on a line", '{\n"kind": "Secret", "stringData": {"a": "canary"}\n}', 1],
    ["a map in brackets", "kind: Secret\nmetadata: {name: a, annotations: {b: canary}}", 1],
    ["a broken line", "kind: Secret\nstringData:\n  a: 'canary\n b: [canary", 4],
    ["a values file", "metadata:\n  name: canary", 2],
  ])("shows no value from %s", (_, text, line) => {
    expect(shown(text, line).join()).not.toContain("canary");
  });
});
