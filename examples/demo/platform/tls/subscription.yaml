apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: cert-manager
  namespace: cert-manager
  annotations:
    argocd.argoproj.io/sync-wave: "0"
spec:
  name: cert-manager
  channel: stable
  source: community-operators
  sourceNamespace: olm
  installPlanApproval: Automatic
