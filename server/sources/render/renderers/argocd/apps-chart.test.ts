import { expect, test } from "vitest";
import { namesOf, repository, testRenderer, unitNamed } from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const CHARTS = "https://argoproj.github.io/argo-helm";
const shop = { ...application("shop", "shop").spec, additionalAnnotations: { "argocd.argoproj.io/sync-wave": 2 } };

test.each([
  [
    "a chart's dependency",
    {
      "root/Chart.yaml": {
        apiVersion: "v2",
        name: "root",
        version: "1.0.0",
        dependencies: [{ name: "argocd-apps", version: "2.0.0", repository: CHARTS }],
      },
      "root/values.yaml": { "argocd-apps": { applications: { shop, off: null } } },
    },
  ],
  [
    "an Application's source, with a list",
    {
      "root.yaml": application("root", {
        repoURL: CHARTS,
        chart: "argocd-apps",
        helm: { valuesObject: { applications: [{ ...shop, name: "shop" }] } },
      }),
    },
  ],
])("the values stand in for an unread argocd-apps chart as %s", async (_, files) => {
  const [rendering] = await testRenderer()({ folder: repository({ ...files, "shop/a.yaml": configMap("a") }) });
  const unit = unitNamed(rendering, "shop");
  expect(namesOf(unit)).toEqual(["a"]);
  expect(unit.definition.object.metadata.annotations).toEqual({ "argocd.argoproj.io/sync-wave": "2" });
  const unread = [rendering, ...rendering.units].flatMap((holder) => holder.unread);
  expect(unread.map(({ reason }) => reason)).toEqual([expect.stringContaining("its values stand in")]);
});
