apiVersion: v1
kind: Namespace
metadata:
  name: databases
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: databases
  namespace: databases
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec: {}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: cloudnative-pg
  namespace: databases
  annotations:
    argocd.argoproj.io/sync-wave: "0"
spec:
  name: cloudnative-pg
  channel: stable-v1
  source: community-operators
  sourceNamespace: olm
  installPlanApproval: Automatic
