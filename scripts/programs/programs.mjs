/** The programs that the tests need, and where each can be had. */
const system = process.platform;
const arch = process.arch === "x64" ? "amd64" : process.arch;
const github = (repository, tag) => `https://github.com/${repository}/releases/download/${encodeURIComponent(tag)}`;

function etcdRelease(version) {
  const base = github("etcd-io/etcd", version);
  const folder = `etcd-${version}-${system}-${arch}`;
  const url = `${base}/${folder}.${system === "linux" ? "tar.gz" : "zip"}`;
  return { url, checksums: `${base}/SHA256SUMS`, member: `${folder}/etcd` };
}

function apiServerRelease() {
  if (system === "linux") {
    const url = `https://dl.k8s.io/release/v1.34.3/bin/linux/${arch}/kube-apiserver`;
    return { url, checksums: `${url}.sha256` };
  }
  // For other systems, Kubernetes publishes it only in its envtest bundle.
  const tag = "envtest-v1.34.1";
  const url = `${github("kubernetes-sigs/controller-tools", tag)}/${tag}-${system}-${arch}.tar.gz`;
  return { url, checksums: `${url}.sha512`, member: "controller-tools/envtest/kube-apiserver" };
}

function kubectlRelease(version) {
  const url = `https://dl.k8s.io/release/${version}/bin/${system}/${arch}/kubectl`;
  return { url, checksums: `${url}.sha256` };
}

function helmRelease(version) {
  const url = `https://get.helm.sh/helm-${version}-${system}-${arch}.tar.gz`;
  return { url, checksums: `${url}.sha256sum`, member: `${system}-${arch}/helm` };
}

function kustomizeRelease(version) {
  const base = github("kubernetes-sigs/kustomize", `kustomize/${version}`);
  const url = `${base}/kustomize_${version}_${system}_${arch}.tar.gz`;
  return { url, checksums: `${base}/checksums.txt`, member: "kustomize" };
}

function jsonnetRelease(version) {
  const base = github("google/go-jsonnet", version);
  const platform = `${system === "linux" ? "Linux" : "Darwin"}_${arch === "amd64" ? "x86_64" : arch}`;
  return { url: `${base}/go-jsonnet_${platform}.tar.gz`, checksums: `${base}/checksums.txt`, member: "jsonnet" };
}

function actionlintRelease(version) {
  const base = `${github("rhysd/actionlint", `v${version}`)}/actionlint_${version}`;
  return { url: `${base}_${system}_${arch}.tar.gz`, checksums: `${base}_checksums.txt`, member: "actionlint" };
}

function ghRelease(version) {
  const base = github("cli/cli", `v${version}`);
  const folder = `gh_${version}_${system === "linux" ? "linux" : "macOS"}_${arch}`;
  const url = `${base}/${folder}.${system === "linux" ? "tar.gz" : "zip"}`;
  return { url, checksums: `${base}/gh_${version}_checksums.txt`, member: `${folder}/bin/gh` };
}

/** They check and run the GitHub Action and the GitLab job. */
export const CI_TOOLS = [
  { name: "actionlint", conda: "actionlint", release: actionlintRelease("1.7.7") },
  { name: "gh", conda: "gh", release: ghRelease("2.76.2") },
  { name: "check-jsonschema", conda: "check-jsonschema", pypi: "check-jsonschema" },
];

export const KUBERNETES = [
  { name: "etcd", conda: "etcd", release: etcdRelease("v3.6.4") },
  { name: "kube-apiserver", conda: "kubernetes-server=1.34", release: apiServerRelease() },
  { name: "kubectl", conda: "kubernetes-client=1.34", release: kubectlRelease("v1.34.3") },
];

export const RENDERERS = [
  { name: "helm", conda: "kubernetes-helm", release: helmRelease("v4.2.0") },
  { name: "kustomize", conda: "kustomize", release: kustomizeRelease("v5.8.1") },
  { name: "jsonnet", debian: "jsonnet", release: jsonnetRelease("v0.21.0") },
];
