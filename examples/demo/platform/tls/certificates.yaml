apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: api-tls
  namespace: cert-manager
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  secretName: api-tls
  dnsNames:
    - api.example.com
  issuerRef:
    kind: ClusterIssuer
    name: letsencrypt
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: wildcard-tls
  namespace: cert-manager
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  secretName: wildcard-tls
  dnsNames:
    - "*.shop.example.com"
  issuerRef:
    kind: ClusterIssuer
    name: letsencrypt
