version: 1
roots:
  - clusters/prod
  - name: site
    path: charts/site
    values: [site.yaml]
    set: [tls.enabled=true]
    releaseName: demo
repos:
  https://git.example.com/deploy.git: ../deploy
charts:
  cert-manager: vendor/cert-manager
plugins:
  overlays: kustomize
clusters:
  - name: edge
    server: https://edge.example.com
    context: edge-admin
    labels:
      tier: edge
providers:
  - apiGroups: [cilium.io]
    reason: Terraform installs it.
needs:
  - consumer: { kind: Deployment, name: shop }
    provider: { name: vault }
ignore:
  - rule: unordered
    unit:
      name: lab-*
    reason: Rebuilt by hand.
    expires: 2027-03-31
silences:
  - unit:
      name: shop
    reason: Migration.
    expires: 2027-03-31T18:00:00+02:00
waves:
  - name: CRDs
    wave: -2
    resources:
      - kind: Application
        name: "*-crds"
argocdVersion: "3.1"
stuckAfterSeconds: 600
