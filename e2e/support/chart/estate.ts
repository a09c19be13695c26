import { synced } from "@/server/features/demo/objects/application";
import { namespace, object } from "@/server/features/demo/objects/object";
import { deployment } from "@/server/features/demo/objects/workloads";

const at = Date.now() - 3_600_000;

/** Its plural follows no convention, so only discovery or its CRD can name it. */
export const MOUSE = { apiVersion: "example.com/v1", kind: "Mouse", plural: "mice" };

export const SPOKE = "https://spoke.example.com";

function unit(name, project, objects, server = undefined) {
  const sync = { name, path: name, namespace: name, server, startedAt: at, waves: [[0, objects]] };
  const [application, ...applied] = synced(sync);
  return [{ ...application, spec: { ...application.spec, project } }, ...applied];
}

const web = (name) => deployment({ name: "web", namespace: name, at, readyAt: at });
const inShop = (apiVersion, kind) => object(apiVersion, kind, { name: "one", namespace: "shop", at });

export const SHOP = [web("shop"), inShop("v1", "Secret"), inShop(MOUSE.apiVersion, MOUSE.kind)];

/** Three Applications: `shop` and `data` on this cluster, and `edge` on another. */
export async function applyEstate(plane, { repoURL = undefined } = {}) {
  const kinds = ["Application", "AppProject"].map((kind) => ({ apiVersion: "argoproj.io/v1alpha1", kind }));
  await plane.installCrds([...kinds, MOUSE]);
  const [shop, ...applied] = unit("shop", "shop", SHOP);
  if (repoURL) {
    shop.spec.source = { repoURL, path: "shop", targetRevision: "main" };
    shop.status = { resources: shop.status.resources };
  }
  const project = (name) =>
    object("argoproj.io/v1alpha1", "AppProject", { name, namespace: "argocd", at }, { spec: { sourceRepos: ["*"] } });
  await plane.apply([
    ...["argocd", "shop", "data"].map((name) => namespace(name, at)),
    ...["shop", "data"].map(project),
    ...[shop, ...applied],
    ...unit("data", "data", [web("data")]),
    ...unit("edge", "data", [web("edge")], SPOKE),
  ]);
}
