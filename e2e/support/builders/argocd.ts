import { object, REMOTE } from "./manifests";

/** A source is a path in REMOTE, or its fields. A list of them makes an Application with several. */
export function application(name, source = name, spec = {}) {
  const filled = (entry) => ({ repoURL: REMOTE, ...(typeof entry === "string" ? { path: entry } : entry) });
  const defaults = {
    project: "default",
    ...(Array.isArray(source) ? { sources: source.map(filled) } : { source: filled(source) }),
    destination: { server: "https://kubernetes.default.svc", namespace: "default" },
    syncPolicy: { automated: {} },
  };
  return object("argoproj.io/v1alpha1", "Application", `argocd/${name}`, { spec: { ...defaults, ...spec } });
}

export const argoSettings = (data = { url: "https://argocd.example.com" }) =>
  object("v1", "ConfigMap", "argocd/argocd-cm", { data });
