import { expect, test } from "vitest";
import { scratchFolder, testRenderer, writeFiles } from "@/e2e/support/render/repository";
import { application } from "@/e2e/support/builders/argocd";

const GATEWAY = "https://github.com/kubernetes-sigs/gateway-api/releases/download/v1.2.0/standard-install.yaml";
const crd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: { group: "example.com" },
};
const HELM = "helm upgrade --install tls \\\n  jetstack/cert-manager";

async function renderWith(files) {
  const estate = { "app.yaml": application("widgets", "k8s/infra/widgets"), "k8s/infra/widgets/crd.yaml": crd };
  const [rendering] = await testRenderer()({ folder: writeFiles(scratchFolder(), { ...estate, ...files }) });
  return rendering;
}

const groupsWith = async (files) => (await renderWith(files)).bootstrapGroups;

test.each([
  ["scripts/bootstrap.sh", HELM, "cert-manager.io"],
  ["scripts/bootstrap.sh", 'kubectl apply -f "$ROOT/k8s/infra/widgets/"', "example.com"],
  ["k8s/README.md", "# Manual bootstrap\nkustomize build infra/widgets | kubectl apply -f -", "example.com"],
  ["README.md", "# Lab\n## Bootstrap\n### 1. Install Cilium", "cilium.io"],
  ["README.md", `# Lab\n## Bootstrap\nkubectl apply -f ${GATEWAY}`, "gateway.networking.k8s.io"],
  ["tofu/cluster/talos/config.tofu", `manifests = ["${GATEWAY}"]`, "gateway.networking.k8s.io"],
  ["terraform/main.tf", 'resource "helm_release" "a" {\n  chart = "keda"\n}', "keda.sh"],
])("%s installs before any sync: %j", async (file, text, group) => {
  expect(await groupsWith({ [file]: text })).toContain(group);
});

test("a bootstrap script makes Namespaces", async () => {
  const script =
    "kubectl create ns a\nhelm install b c -n b --create-namespace\nhelm install d e -n d\nkubectl create ns team-$X";
  const { bootstrap } = await renderWith({ "bootstrap.sh": script });
  expect(bootstrap.map(({ object }) => object.metadata.name)).toEqual(["a", "b"]);
});

test("a tutorial, a comment, another script and an example install nothing", async () => {
  const groups = await groupsWith({
    "README.md": `# Tutorial\n## Bootstrap\n${HELM}\nkubectl apply -f k8s/infra/widgets\nSee ${GATEWAY}`,
    "bootstrap.sh": "# kubectl apply -f k8s/infra/widgets\nkubectl diff -f k8s/infra/widgets",
    "scripts/try.sh": HELM,
    "examples/main.tf": 'resource "helm_release" "a" {\n  chart = "keda"\n}',
  });
  expect(groups).toEqual([]);
});
