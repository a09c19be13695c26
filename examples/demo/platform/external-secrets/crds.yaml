# The schemas are left out to keep the example short.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clustersecretstores.external-secrets.io
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec:
  group: external-secrets.io
  scope: Cluster
  names:
    kind: ClusterSecretStore
    plural: clustersecretstores
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: externalsecrets.external-secrets.io
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec:
  group: external-secrets.io
  scope: Namespaced
  names:
    kind: ExternalSecret
    plural: externalsecrets
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
