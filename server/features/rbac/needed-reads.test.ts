import { expect, it } from "vitest";
import { usualPlural } from "@/lib/kube/catalog/plural";
import { application } from "@/e2e/support/builders/argocd";
import { crd, object, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";
import { loadEstates } from "@/server/engine/load-estates";
import { scratchFolder } from "@/e2e/support/render/repository";
import { caveats } from "./caveats";
import { neededReads } from "./needed-reads";
import { NO_INPUT } from "@/e2e/support/builders/rbac-estates";

const nameOf = ({ group, resource }) => `${group}/${resource}`;
const ALWAYS = neededReads([NO_INPUT]).get("in-cluster").map(nameOf);

async function read(manifests, destination = undefined) {
  const unit = application("shop");
  if (destination) unit.spec.destination = destination;
  const { folder } = repository({ "root.yaml": yaml(unit), "shop/all.yaml": yaml(...manifests) });
  const estates = await loadEstates({ repo: folder, offline: true, cacheDir: scratchFolder() });
  const beyondBase = (cluster = "in-cluster") =>
    neededReads(estates)
      .get(cluster)
      .filter((each) => !ALWAYS.includes(nameOf(each)));
  return { estates, beyondBase };
}

function crdNamed(kind, plural, group) {
  const definition = crd(kind, group);
  return { ...definition, spec: { ...definition.spec, names: { kind, plural } } };
}

it("takes a name and a scope from a CRD in Git, and says where it had to guess", async () => {
  const { estates, beyondBase } = await read([
    crdNamed("Mouse", "mice", "example.com"),
    object("example.com/v1", "Mouse", "one"),
    object("example.org/v1", "Policy", "one"),
    object("networking.k8s.io/v1", "Ingress", "one"),
  ]);
  expect(beyondBase()).toEqual([
    { group: "example.com", resource: "mice", namespaced: false, guessed: false },
    { group: "example.org", resource: "policies", namespaced: true, guessed: true },
    { group: "networking.k8s.io", resource: "ingresses", namespaced: true, guessed: false },
  ]);
  expect(caveats(estates, beyondBase())).toEqual([expect.stringMatching(/convention: policies.example.org.$/)]);
});

it("lets no manifest bring Secrets, a wildcard or a subresource into the role", async () => {
  const { beyondBase } = await read([
    ...["Secret", "secret", "Mask", "Shell", "Any"].map((kind) => object("v1", kind, "one")),
    object("*/v1", "Secret", "one"),
    ...[crdNamed("Mask", "secrets", ""), crdNamed("Shell", "pods/exec", ""), crdNamed("Any", "*", "")],
    object("v1", "LimitRange", "one"),
  ]);
  expect(beyondBase().map(nameOf)).toEqual(["/limitranges"]);
});

it("asks for a unit's kinds on its destination alone", async () => {
  const { beyondBase } = await read([object("batch/v1", "CronJob", "one")], { name: "edge", namespace: "shop" });
  expect([beyondBase().map(nameOf), beyondBase("edge").map(nameOf)]).toEqual([[], ["batch/cronjobs"]]);
});

it.each([
  ["Gateway", "gateways"],
  ["NetworkPolicy", "networkpolicies"],
  ["StorageClass", "storageclasses"],
  ["Endpoints", "endpoints"],
  ["Elasticsearch", "elasticsearches"],
])("calls %s %s", (kind, plural) => {
  expect(usualPlural(kind)).toBe(plural);
});
