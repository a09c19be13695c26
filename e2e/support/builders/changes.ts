import { analyzeChange, analyzeTeardown } from "@/lib/analysis/analyze-change";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { app, estateOf, lineOf } from "./estates";
import { annotated, object } from "./manifests";

export const CASCADE = "resources-finalizer.argocd.argoproj.io";

export const finalized = (manifest, ...finalizers) => ({ ...manifest, metadata: { ...manifest.metadata, finalizers } });

export const withOptions = (options, manifest) => annotated(manifest, { "argocd.argoproj.io/sync-options": options });

export const claim = (path = "data", spec = {}) => object("v1", "PersistentVolumeClaim", path, { spec });

/** An Application that prunes, and whose deletion cascades. It goes to the namespace `shop`. */
export function pruning(name, contents = [], { finalizers = [CASCADE], syncPolicy = {}, project, ...rest } = {}) {
  const policy = { automated: { prune: true }, ...syncPolicy };
  const unit = app(name, contents, { destination: { namespace: "shop" }, syncPolicy: policy, ...rest });
  const definition = { ...unit.definition, spec: { ...unit.definition.spec, project } };
  return { ...unit, definition: finalized(definition, ...finalizers) };
}

const asEstate = (given, { live, ...options }) => {
  const estate = "rendering" in given ? given : estateOf(given, options);
  return live ? { ...estate, clusters: new Map([["in-cluster", clusterFromObjects(live, 0)]]) } : estate;
};

/** Each side is an Estate, or Applications. `live` lists the cluster's objects. */
export const changeOf = (from, to, options = {}) => analyzeChange(asEstate(from, options), asEstate(to, options));

export const teardownOf = (given, options = {}) => analyzeTeardown(asEstate(given, options));

export const alarmsIn = ({ findings }) => findings.filter(({ severity }) => severity !== "note").map(lineOf);

/** "shop sync / Wave 0: prune data, create web". */
export const planLines = ({ change }) =>
  change.units.map(({ ref, action, waves }) =>
    [
      `${ref.name} ${action}`,
      ...waves.map(
        ({ label, resources }) => `${label}: ${resources.map((one) => `${one.action} ${one.ref.name}`).join(", ")}`,
      ),
    ].join(" / "),
  );
