import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { scrub } from "../../redact/scrub";
import { causeText, cureOf, KNOWN_FAILURES, recognise } from "./failures";

/** For each entry with signs, an error in the words of the program that reports it. */
const SAMPLES = {
  "immutable-job": `cannot patch "seed" with kind Job: Job.batch "seed" is invalid: spec.template: Invalid value: core.PodTemplateSpec{Name:"a"}: field is immutable`,
  "immutable-stateful-set": `StatefulSet.apps "db" is invalid: spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'template' are forbidden`,
  "immutable-claim": `PersistentVolumeClaim "data" is invalid: spec: Forbidden: spec is immutable after creation except resources.requests`,
  "immutable-selector": `Deployment.apps "web" is invalid: spec.selector: Invalid value: {"matchLabels":{"app":"web"}}: field is immutable`,
  "immutable-binding": `RoleBinding.rbac.authorization.k8s.io "a" is invalid: roleRef: Invalid value: {"name":"b"}: cannot change roleRef`,
  "immutable-field": `StorageClass.storage.k8s.io "a" is invalid: parameters: Forbidden: updates to parameters are forbidden.`,
  "namespace-missing": `ConfigMap/shop/a not found: namespaces "shop" not found`,
  "conversion-blocks-listing": `failed to load initial state of resource A.b.io: conversion webhook for b.io/v1, Kind=A failed: service "a" not found`,
  "contested-resource": "Deployment/web is part of applications argocd/a and b",
  "project-deleted": `error getting app project "a": appproject.argoproj.io "a" not found`,
  "health-check-fails": `failed to get resource health for "A" with name "a" in namespace "a": <string>:4: attempt to index a non-table object(nil)`,
  "immutable-service": `Service "web" is invalid: spec.clusterIPs[0]: Invalid value: []string{"None"}: may not change once set`,
  "too-large": `CustomResourceDefinition.apiextensions.k8s.io "a.b.io" is invalid: metadata.annotations: Too long: may not be more than 262144 bytes`,
  "release-too-large": `create: failed to create: Secret "sh.helm.release.v1.a.v1" is invalid: data: Too long: must have at most 1048576 bytes`,
  "object-too-large": "Request entity too large: limit is 3145728",
  "stored-version-dropped": `CustomResourceDefinition.apiextensions.k8s.io "a.b.io" is invalid: status.storedVersions[0]: Invalid value: "v1beta2": must appear in spec.versions`,
  "release-holds-removed-api": `unable to build kubernetes objects from current release manifest: no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"`,
  "removed-api": `CronJob/a/b dry-run failed: no matches for kind "CronJob" in version "batch/v1beta1"`,
  "version-not-served": `The Kubernetes API could not find version "v1beta1" of b.io/A for requested resource a/a. Version "v1" of b.io/A is installed on the destination cluster.`,
  "controller-schema-old":
    "error building typed value from live resource: .status.terminatingReplicas: field not declared in schema",
  "diff-against-old-schema":
    "serverSideDiff error: failed to create typed patch object (a/b; b.io/v1, Kind=A): .spec.soak: field not declared in schema",
  "unknown-field": `A in version "v1" cannot be handled as a A: strict decoding error: unknown field "spec.soak"`,
  "duplicate-entry": `.spec.template.spec.containers[name="a"].env: duplicate entries for key [name="TZ"]`,
  "field-conflict": `Apply failed with 1 conflict: conflict with "kubectl-edit" using apps/v1: .spec.replicas`,
  "stale-resource-version": `a.b.io "a" is invalid: metadata.resourceVersion: Invalid value: 0x0: must be specified for an update`,
  "port-taken": `Service "a" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated`,
  "namespace-terminating": `configmaps "a" is forbidden: unable to create new content in namespace shop because it is being terminated`,
  "namespace-not-named": "ConfigMap/a namespace not specified: the server could not find the requested resource",
  "webhook-refuses-dry-run": `admission webhook "a.b.io" does not support dry run`,
  "webhook-certificate": `failed calling webhook "a.b.io": Post "https://a.b.svc:443/": tls: failed to verify certificate: x509: certificate signed by unknown authority`,
  "webhook-unreachable": `failed calling webhook "a.b.io": Post "https://a.b.svc:443/?timeout=10s": context deadline exceeded`,
  "policy-denies": `admission webhook "validate.kyverno.svc-fail" denied the request: label team is required`,
  "pod-security": `pods "a" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true`,
  "security-context-constraint": `pods "a-" is forbidden: unable to validate against any security context constraint`,
  quota: `services "a" is forbidden: exceeded quota: team, requested: services=1, used: services=5, limited: services=5`,
  "rbac-escalation": `roles.rbac.authorization.k8s.io "a" is forbidden: user "b" is attempting to grant RBAC permissions not currently held`,
  "rbac-forbidden": `secrets is forbidden: User "system:serviceaccount:a:b" cannot create resource "secrets" in API group ""`,
  "project-forbids-kind": "resource :Namespace is not permitted in project tenant",
  "project-forbids-source": "application repo https://git.example.com/a.git is not permitted in project 'tenant'",
  "project-forbids-destination": "namespace kube-system is not permitted in project 'tenant'",
  "project-forbids-namespace": "application 'a' in namespace 'b' is not permitted to use project 'tenant'",
  "project-missing": "Application referencing project nosuch which does not exist",
  "cluster-unknown": "unable to find destination server: there are no clusters with this name: edge",
  "namespace-not-managed": `Failed to load live state: namespace "a" for Service "b" is not managed`,
  "shared-resource": "Shared resource found: Namespace/a is part of applications argocd/b and c",
  "would-prune-everything": "Skipping sync attempt to [4f2a9c1]: auto-sync will wipe out all resources",
  "prune-unconfirmed": "waiting for pruning confirmation of /Namespace/a",
  "duplicate-applications": "ApplicationSet a contains applications with duplicate name: b",
  "helm-operation-pending": "Helm upgrade failed: another operation (install/upgrade/rollback) is in progress",
  "helm-nothing-deployed": `Helm upgrade failed: "a" has no deployed releases`,
  "helm-foreign-object": `Service "a" in namespace "b" exists and cannot be imported into the current release: invalid ownership metadata`,
  "helm-name-in-use": "cannot reuse a name that is still in use",
  "helm-hook-failed": "pre-upgrade hooks failed: 1 error occurred:\n\t* job migrate failed: BackoffLimitExceeded",
  "helm-test-failed": "Helm test failed for release a/b.v1 with chart b@1.0.0: pod b-test failed",
  "values-break-schema":
    "values don't meet the specifications of the schema(s) in the following chart(s):\na:\n- at '': additional properties 'b' not allowed",
  "values-missing": `could not resolve Secret chart values reference 'a/b' with key 'values.yaml': secrets "b" not found`,
  "chart-needs-other-kubernetes": "chart requires kubeVersion: >=1.30.0 which is incompatible with Kubernetes v1.29.4",
  "chart-dependency-missing": "found in Chart.yaml, but missing in charts/ directory: common",
  "chart-not-found": "invalid chart reference: no 'a' chart with version matching '9.9.9' found",
  "template-fails": "execution error at (a/templates/b.yaml:3:4): host is required",
  "not-decrypted": "Secret/a/b is SOPS encrypted, configuring decryption is required for this secret to be reconciled",
  "decryption-key":
    "decryption failed for 'a': cannot get sops data key: Error getting data key: 0 successful groups required, got 0",
  "sealed-for-another": "no key could decrypt secret (password)",
  "substitution-fails": `post build failed for 'a': envsubst error: variable substitution failed: variable not set (strict mode): "ZONE"`,
  "path-missing": "Manifest generation error (cached): apps/a: app path does not exist",
  "revision-missing": "rpc error: code = Unknown desc = unable to resolve 'release-9' to a commit SHA",
  "kustomize-needs-option": "trouble configuring builtin HelmChartInflationGenerator: must specify --enable-helm",
  "kustomize-duplicate":
    "accumulating resources: may not add resource with an already registered id: Namespace.v1.[noGrp]/a.[noNs]",
  "bad-yaml": `Failed to unmarshal "a.yaml": error converting YAML to JSON: yaml: line 4: did not find expected key`,
  "file-missing": "kustomize build failed: accumulating resources: open /tmp/a/b.yaml: no such file or directory",
  "plugin-missing": `could not find cmp-server plugin with name "a" supporting the given repository`,
  "host-key-unknown": "ssh: handshake failed: knownhosts: key mismatch",
  "image-refused": "failed to authorize: 401 Unauthorized",
  "image-missing": "registry.example.com/a:9: not found",
  "acme-rate-limit": "Failed to create Order: 429 urn:ietf:params:acme:error:rateLimited: too many certificates",
  "registry-rate-limit": "toomanyrequests: You have reached your pull rate limit",
  "source-refuses": "failed to checkout and determine revision: unable to list remote: authentication required",
  "acme-account":
    "Failed to register ACME account: 400 urn:ietf:params:acme:error:invalidContact: contact email has forbidden domain",
  "acme-no-solver": "no configured challenge solvers can be used for this challenge",
  "acme-http-check": "Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'",
  "acme-dns-check": `Waiting for DNS-01 challenge propagation: DNS record for "a.example.com" not yet propagated`,
  "secret-store-lacks-key": "could not get secret data from provider",
  "cluster-unreachable": `Kubernetes cluster unreachable: Get "https://a.example.com/version": dial tcp 192.0.2.4:443: i/o timeout`,
  "discovery-broken":
    "unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery",
  "host-untrusted": `Get "https://git.example.com/a.git": x509: certificate signed by unknown authority`,
  "repo-server-down": `rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing: dial tcp 192.0.2.4:8081: connect: connection refused"`,
  "render-too-slow": "rpc error: code = DeadlineExceeded desc = context deadline exceeded",
  "host-unreachable": "dial tcp: lookup git.example.com on 192.0.2.10:53: no such host",
  "wrong-type":
    "json: cannot unmarshal number into Go struct field EnvVar.spec.template.spec.containers.env.value of type string",
  "invalid-object": `Service "web" is invalid: spec.ports[0].port: Invalid value: 99999: must be between 1 and 65535, inclusive`,
  "helm-release-half-removed":
    "Could not determine release state: unable to determine state for release with status 'uninstalling'",
  "helm-release-absent": "Helm uninstall failed: uninstall: Release not loaded: a: release: not found",
  "redis-refuses": "failed to list refs: NOAUTH Authentication required.",
  "artifact-missing": "failed to fetch https://charts.example.com/index.yaml : 404 Not Found",
  "signature-fails": "failed to verify the signature using provider 'cosign': no matching signatures",
  "cross-namespace-blocked": "can't access 'GitRepository/a/b', cross-namespace references have been blocked",
  "manifests-too-large": "exceeded max combined manifest file size",
  "api-server-slow": "etcdserver: request timed out",
  "helm-wait-timed-out": "Helm upgrade failed for release a/b with chart b@1.0.0: context deadline exceeded",
  "acme-challenge-failed": `Failed to wait for order resource "a-1-2" to become ready: order is in "invalid" state`,
  "olm-part-exists": `install strategy failed: rolebindings.rbac.authorization.k8s.io "a-auth-reader" already exists`,
  "kustomize-fails": "kustomize build failed: accumulating resources: must build at directory: not a valid directory",
  "job-failed": "Job has reached the specified backoff limit",
};

const ref = { group: "apps", kind: "Deployment", namespace: "shop", name: "web" };

test.each(KNOWN_FAILURES.filter(({ signs }) => signs))(
  "$id is recognised once scrubbed, and fills its texts",
  ({ id, seenIn }) => {
    const known = recognise(scrub(SAMPLES[id]), seenIn === "pull" ? "pull" : "sync");
    expect(known?.failure.id).toBe(id);
    for (const applier of ["argocd", "flux"]) {
      const at = { reporter: ref, object: ref, applier };
      const parts = [...causeText(known, at), ...cureOf(known, at).advice];
      expect(parts.filter((part) => !plainText([part]))).toEqual([]);
      expect(cureOf(known, at).advice).not.toEqual([]);
    }
  },
);

test("every entry has its own id, a known kind of retry, and a warning on a command that deletes", () => {
  expect(new Set(KNOWN_FAILURES.map(({ id }) => id)).size).toBe(KNOWN_FAILURES.length);
  for (const { retry, seenIn, kubectl, destroys } of KNOWN_FAILURES) {
    expect(["futile", "after-cure", "may-pass"]).toContain(retry);
    expect([undefined, "anything", "pull"]).toContain(seenIn);
    if (kubectl?.[0] === "delete") expect(destroys).toBeTruthy();
  }
});

test.each([
  "waiting for healthy state of apps/Deployment/web",
  "health check failed after 5m0s: timeout waiting for: [Deployment/a/web status: 'InProgress']",
  "dependency 'flux-system/a' is not ready",
  'no matches for kind "Certificate" in version "cert-manager.io/v1"',
])("%j is no known failure", (error) => expect(recognise(error, "sync")).toBeUndefined());

test("what is known of sources is not read into an operator's own errors", () => {
  expect(recognise("database login: authentication required", "status")).toBeUndefined();
});
