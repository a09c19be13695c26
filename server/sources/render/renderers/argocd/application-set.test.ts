import { expect, test } from "vitest";
import { application } from "@/e2e/support/builders/argocd";
import { configMap, object, REMOTE } from "@/e2e/support/builders/manifests";
import { namesOf, repository, testRenderer, unitNamed } from "@/e2e/support/render/repository";

async function rendered(generator, name, files = {}) {
  const template = { metadata: { name }, spec: application("a", "plain").spec };
  const spec = { goTemplate: true, generators: [generator], template };
  const set = object("argoproj.io/v1alpha1", "ApplicationSet", "argocd/set", { spec });
  const folder = repository({ "set.yaml": set, "plain/a.yaml": configMap("a"), ...files });
  const [rendering] = await testRenderer()({ folder, roots: [{ path: "set.yaml" }] });
  return unitNamed(rendering, "set");
}

const generated = async (...args) => namesOf(await rendered(...args));

const PARAMETER = "applicationsetcontroller.enable.new.git.file.globbing";
const VARIABLE = "ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING";

test.each([
  [`configs: {params: {${PARAMETER}: true}}`, ["a"]],
  [`data:\n  "${PARAMETER}": "true"`, ["a"]],
  [`literals: [${PARAMETER}=true]`, ["a"]],
  [`env:\n  - name: ${VARIABLE}\n    value: "true"`, ["a"]],
  ["args: [--enable-new-git-file-globbing]", ["a"]],
  [`data:\n  ${PARAMETER}: "false"\n  # ${PARAMETER}: "true"`, ["a", "deep"]],
  [`env:\n  - name: ${VARIABLE}\n    valueFrom: {configMapKeyRef: {key: ${PARAMETER}, optional: true}}`, ["a", "deep"]],
])("a file generator beside %j", async (setting, names) => {
  const generator = { git: { repoURL: REMOTE, files: [{ path: "apps/*/config.yaml" }] } };
  const files = { "apps/a/config.yaml": "name: a", "apps/a/deep/config.yaml": "name: deep", "argo.yaml": setting };
  expect(await generated(generator, "{{ .name }}", files)).toEqual(names);
});

test("a git generator sees nothing that Git ignores", async () => {
  const generator = { git: { repoURL: REMOTE, directories: [{ path: "apps/*" }] } };
  const files = { "apps/a/a.txt": "", "apps/built/a.txt": "", ".gitignore": "built\n" };
  expect(await generated(generator, "{{ .path.basename }}", files)).toEqual(["a"]);
});

test("a name that the API server refuses costs that one Application", async () => {
  const set = await rendered({ list: { elements: [{ a: "My_App" }, { a: "shop" }, { b: "x" }] } }, "{{ .a }}");
  expect(namesOf(set)).toEqual(["shop"]);
  expect(set.failures.map(({ message }) => /Application (.*?):/.exec(message)[1])).toEqual(["My_App", "<no value>"]);
  expect((await rendered({ clusters: {} }, "a-{{ .metadata.labels.env }}")).failures).toEqual([]);
});

test("a cluster has the project of its Secret", async () => {
  const secret = object("v1", "Secret", "argocd/edge", {
    stringData: { name: "edge", server: "https://edge", project: "shop" },
  });
  secret.metadata.labels = { "argocd.argoproj.io/secret-type": "cluster" };
  expect(await generated({ clusters: {} }, "{{ .project }}{{ .name }}", { "edge.yaml": secret })).toEqual([
    "shopedge",
    "in-cluster",
  ]);
});
