# The wildcard health check in platform/argocd/argocd-cm.yaml makes each wave wait for the cloud.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: main
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  forProvider:
    region: eu-west-1
    cidrBlock: 10.20.0.0/16
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata:
  name: private-a
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  forProvider:
    region: eu-west-1
    cidrBlock: 10.20.1.0/24
    vpcIdRef:
      name: main
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: network
  namespace: crossplane-system
  annotations:
    argocd.argoproj.io/sync-wave: "4"
data:
  privateSubnets: private-a
