import { join } from "node:path";
import { yaml } from "@/e2e/support/builders/manifests";
import { chart, commitFiles, repository, scratchFolder } from "./repository";
import { application } from "@/e2e/support/builders/argocd";
import { chartIndex, ociFiles, serveFiles, serveGit, tarball } from "./servers";

/**
 * A repository with one Application for each kind of remote source, and the servers that it names. Each source holds a
 * Widget, and nothing installs its CRD, so a unit that was read has a finding that names it.
 */
export async function remoteEstate() {
  const widget = (name) => yaml({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name } });
  const archive = tarball({ ...chart("far", "far"), "far/templates/widget.yaml": widget("{{ .Release.Name }}") });
  const files = {
    "/index.yaml": chartIndex("far", "far.tgz"),
    "/far.tgz": archive,
    "/values.yaml": "name: values-url",
    "/widget.yaml": widget("remote-file"),
    ...ociFiles("org/far", "1.0.0", archive),
    ...ociFiles("org/plain", "latest", tarball({ "a.yaml": widget("oci-artifact") })),
  };
  const root = scratchFolder();
  commitFiles(repository({}, join(root, "bases")), {
    "base/kustomization.yaml": { resources: ["a.yaml"] },
    "base/a.yaml": widget("remote-base"),
  });
  const [web, git] = [await serveFiles(files), await serveGit(root)];
  files["/to-oci/index.yaml"] = chartIndex("far", `oci://${web.host}/org/far:1.0.0`);
  const dependent = (name, from) =>
    chart(name, name, {}, { dependencies: [{ name: "far", version: "1.x.x", repository: from }] });
  const sources = {
    classic: { repoURL: web.url, chart: "far", targetRevision: "1.0.0" },
    "index-to-oci": { repoURL: `${web.url}/to-oci`, chart: "far", targetRevision: "1.0.0" },
    "oci-chart": { repoURL: `${web.host}/org`, chart: "far", targetRevision: "1.0.0" },
    "oci-artifact": { repoURL: `oci://${web.host}/org/plain`, path: ".", targetRevision: "latest" },
    dependency: "dependency",
    "oci-dependency": "oci-dependency",
    "remote-base": "remote-base",
    "remote-file": "remote-file",
    "values-url": { path: "values-url", helm: { valueFiles: [`${web.url}/values.yaml`] } },
  };
  const folder = repository({
    "apps/units.yaml": Object.entries(sources).map(([name, source]) => application(name, source)),
    ...dependent("dependency", web.url),
    ...dependent("oci-dependency", `oci://${web.host}/org`),
    "remote-base/kustomization.yaml": { resources: [`${git.url}/bases//base?ref=main`] },
    "remote-file/kustomization.yaml": { resources: [`${web.url}/widget.yaml`] },
    ...chart("values-url", "values-url"),
    "values-url/templates/widget.yaml": widget("{{ .Values.name }}"),
  });
  return { folder, names: Object.keys(sources), requests: () => [...web.requests, ...git.requests] };
}
