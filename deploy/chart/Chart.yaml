apiVersion: v2
name: wavegate
description: Shows where an Argo CD or Flux sync goes ahead before an operator is really ready.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [argocd, flux, gitops]
