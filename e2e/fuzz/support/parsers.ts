/** Each reader of users' text that the project wrote: the pieces of its syntax, and the errors that it may throw. */
import { matchesGlob } from "@/lib/base/glob";
import { GoTemplates } from "@/lib/controllers/go-template/execute";
import { TemplateError } from "@/lib/controllers/go-template/template-error";
import { commaList, parseWave } from "@/lib/controllers/argocd/annotations";
import { parseArgoVersion, versionOfImage, versionOfUrl } from "@/lib/controllers/argocd/settings/version";
import { parseBaseline } from "@/lib/features/baseline/baseline";
import { parseTimestamp } from "@/lib/base/timestamp";
import { parseConfig } from "@/lib/features/config/parse-config";
import { hiddenLines } from "@/lib/kube/editing/text/hidden-lines";
import { setValue } from "@/lib/kube/editing/text/set-value";
import { inventoryOf } from "@/lib/controllers/flux/inventory";
import { refusalsIn } from "@/lib/controllers/flux/refusal";
import { parseDuration } from "@/lib/base/duration";
import { BadSubstitution, TooMuchText } from "@/lib/controllers/flux/envsubst";
import { substitute } from "@/lib/controllers/flux/substitute";
import { markdownBlock, markdownText, mermaidText, printableJson, xmlText } from "@/lib/base/escape";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import { excerptOf } from "@/lib/present/format/excerpt";
import { matchesPattern } from "@/lib/model/selector";
import { scrub } from "@/lib/kube/redact/scrub";
import { waitCommands } from "@/lib/kube/redact/wait-commands";
import { parseManifests } from "@/lib/kube/manifests";
import { parseGitUrl, repositoryIdentity, withoutCredentials } from "@/server/base/network/git-url";
import { newerSyntaxIn, toChunk } from "@/server/sources/lua-checks/lua/dialect";
import { tokenize } from "@/server/sources/lua-checks/lua/tokens";
import { imageEntry } from "@/server/sources/render/renderers/argocd/kustomize-source";
import {
  groupsOfAppliedUrls,
  groupsOfCommands,
  groupsOfTerraform,
  namespacesOfCommands,
} from "@/server/sources/render/bootstrap/commands";
import { groupsOfHelmfile } from "@/server/sources/render/bootstrap/helmfile";
import { Broken } from "@/server/base/source-errors";
import { asGoTemplate } from "@/server/sources/render/renderers/flux/resource-set";
import { withoutIgnored } from "@/server/sources/render/renderers/flux/source-ignore";
import { memoryStorage } from "@/server/base/files/storage";
import { pathInside, Tree } from "@/server/base/files/tree";
import { ignoredBy } from "@/server/sources/render/stage/helm-ignore";
import { applySet } from "@/server/sources/render/parse/helm-values";
import { importsIn } from "@/server/sources/render/stage/jsonnet-stage";
import { isRemote, parseRemoteBase } from "@/server/sources/render/parse/kustomize-references";

const words = (text) => [...text.split(" "), " ", "\n", "a", "1"];
const isA = (type) => (error) => error instanceof type;
const namesFile = (error) => error.constructor === Error && error.message.includes("the-file");

const YAML = [
  ...words("--- kind items metadata version roots ignore &a *a << [ ] { } , | > \" ' # ? !! \r \t"),
  ": ",
  "- ",
  "  ",
];
const GLOB = words("* ** ? [ ] [! { } , \\ / - ! *a");
const URL = words("https:// ssh:// oci:// git@ git:: github.com / // : @ . .. .git _git/ ? ref= % [ ]");
const NAME = "a".repeat(60);
const object = (fields) => ({ apiVersion: "v1", kind: "A", metadata: { name: "a" }, ...fields });

export const PARSERS = {
  "YAML manifests": { pieces: YAML, read: (text) => parseManifests(text, { file: "a" }) },
  "source excerpts": { pieces: YAML, read: (text) => excerptOf(text.split("\n"), 1) },
  "YAML edits": {
    pieces: YAML,
    // Its library takes microseconds for each character.
    length: 3000,
    read: (text) => [hiddenLines(text), setValue(text, 0, ["metadata", "a"], "b")],
    mayThrow: isA(Unpatchable),
    onceStalled: ["["],
  },
  "wavegate.yaml": {
    pieces: YAML,
    length: 3000,
    read: (text) => parseConfig(text, "the-file"),
    mayThrow: namesFile,
    onceStalled: ["["],
  },
  baselines: {
    pieces: words('{ } [ ] : , "version" "findings" "id" "severity" null'),
    read: (text) => parseBaseline(text, "the-file"),
    mayThrow: namesFile,
  },
  "Go templates": {
    pieces: [
      ...words("{{ }} {{- -}} /* */ ( ) | . .a $ $x := , \" ` ' \\ 9999 {{end}} {{else}} {{break}} {{.a}}"),
      ...["{{range 9999}}", "{{if .}}", '{{define "a"}}', '{{template "a"}}', "tpl ", "repeat ", "list ", "printf "],
    ],
    read: (text) => new GoTemplates().render(text, { a: text }, "default"),
    mayThrow: isA(TemplateError),
  },
  "Flux substitution": {
    pieces: words("${ ${a } $ $$ ${a} ${a//a/ :- := : # ## % / // * ^ , \\"),
    read: (text) => substitute(object({ spec: text }), { values: new Map([["a", NAME]]), open: false }),
    mayThrow: (error) => isA(TooMuchText)(error) || isA(BadSubstitution)(error),
  },
  "Flux's messages and inventories": {
    pieces: [
      ...words('A/ / _ __ : " Kind= ,'),
      ": ",
      " dry-run failed",
      "failed to create resource ",
      "apply failed for object ",
    ],
    read: (id) => [refusalsIn(id), inventoryOf(object({ status: { inventory: { entries: [{ id, v: id }] } } }), "c")],
  },
  Lua: {
    pieces: words('-- --[[ [[ ]] [= = [ ] " \' \\ \\" .. 0x <const> // ~'),
    read: (text) => [newerSyntaxIn(tokenize(text)), toChunk(tokenize(text))],
    onceStalled: ['\\"'],
  },
  globs: {
    pieces: GLOB,
    read: (text) =>
      ["path.Match", "doublestar", "gobwas", "pathspec"].map((dialect) => matchesGlob(text, NAME, dialect)),
    onceStalled: ["["],
  },
  "name patterns": { pieces: GLOB, read: (text) => [matchesPattern(text, NAME), matchesPattern("*a*b", text)] },
  ".helmignore": { pieces: GLOB, length: 3000, read: (text) => ignoredBy(text)(NAME, true) },
  ".sourceignore": {
    pieces: GLOB,
    length: 3000,
    read: (text) => withoutIgnored(new Tree(memoryStorage(new Map([[NAME, Buffer.alloc(0)]]))), text).list(""),
    onceStalled: ["*a"],
    mayThrow: isA(Broken),
  },
  "waves, durations, versions and times": {
    pieces: words("+ - . , : T Z s ms h v 0 2027-01-31 argocd: argo-cd/"),
    read: (text) =>
      [parseWave, commaList, parseDuration, parseArgoVersion, versionOfImage, versionOfUrl, parseTimestamp].map(
        (parse) => parse(text),
      ),
    onceStalled: ["1"],
  },
  URLs: {
    pieces: URL,
    read: (text) =>
      [parseGitUrl, withoutCredentials, repositoryIdentity, isRemote, parseRemoteBase].map((parse) => parse(text)),
    onceStalled: ["/"],
  },
  paths: { pieces: URL, read: (text) => pathInside("a", text), mayThrow: isA(Broken) },
  "Helm's --set": {
    pieces: words(". , = a= [0] [65536] [ { } \\ __proto__"),
    read: (text) => applySet({}, text),
    mayThrow: isA(Broken),
  },
  "Jsonnet imports": { pieces: words("import importstr /* */ // # @ \" '"), read: importsIn, mayThrow: isA(Broken) },
  "Kustomize's images": {
    pieces: words("= : @ / sha256:"),
    read: (text) => [text, `${text}\na`].map(imageEntry),
    onceStalled: ["@"],
  },
  "ResourceSet templates": { pieces: words('<< >> {{ { inputs . " \\'), read: asGoTemplate },
  "bootstrap scripts": {
    pieces: [
      ...words('# \\ / $ ${ " https:// --create-namespace -n'),
      "kubectl ",
      "apply ",
      "helm install ",
      "create ns ",
    ],
    read: (text) => [groupsOfCommands(text, "a", []), namespacesOfCommands(text), groupsOfAppliedUrls(text)],
  },
  "Terraform and helmfiles": {
    pieces: [...words('" = : # chart name repository'), "- ", "resource "],
    read: (text) => [groupsOfTerraform(`resource "helm_release"${text}`), groupsOfHelmfile(`releases:\n${text}`, [])],
    onceStalled: ["\n"],
  },
  "waiting commands": {
    pieces: [...words("| ; && -n --for= \" ' \\ >"), "kubectl ", "oc ", "wait ", "get ", "until "],
    read: (text) => waitCommands({ command: [text] }),
  },
  scrubbing: {
    pieces: [
      ...words('password token = : :// @ ? & " \\ { } map[ [" -- eyJ - .'),
      "Invalid value: ",
      "Bearer ",
      "-----BEGIN PRIVATE KEY-----",
    ],
    read: scrub,
  },
  escaping: {
    pieces: words(": :: # ` [ < @ . \r \t"),
    read: (text) => [markdownBlock, markdownText, mermaidText, printableJson, xmlText].map((escape) => escape(text)),
  },
};
