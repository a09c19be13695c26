apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: edge-site-4
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/gitops.git
    targetRevision: main
    path: edge
  destination:
    server: https://edge-site-4.example.com:6443
    namespace: edge
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
