apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: observability
  namespace: flux-system
spec:
  interval: 1h
  path: ./observability
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
