apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: traefik
  namespace: flux-system
spec:
  interval: 1h
  path: ./ingress/controller
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: traefik-monitors
  namespace: flux-system
spec:
  interval: 1h
  path: ./ingress/monitors
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  retryInterval: 2m
  dependsOn:
    - name: observability
    - name: traefik
