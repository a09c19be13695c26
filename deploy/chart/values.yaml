# docs/deployment.md explains these. You must set image.repository, and choose one kind of access.

image:
  # Where you pushed the image that the Dockerfile builds.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

fullnameOverride: ""

access:
  # A Secret whose key `token` viewers and Prometheus sign in with.
  tokenSecret: ""
  # A Secret whose key `token` opens only the wallboard.
  wallboardTokenSecret: ""
  # What that token shows, such as {projects: [shop]}. Default: the whole estate.
  wallboard: {}
  # Sign-in at an OIDC provider. It also takes name, scopes, groupsClaim, sessionHours and internalIssuer.
  oidc:
    issuer: ""
    clientId: ""
    # A Secret whose key `client-secret` is the client's. A public client needs none.
    clientSecretName: ""
    # A ConfigMap whose key `ca.crt` is the provider's private authority.
    caConfigMap: ""
    # Where viewers reach Wavegate. Default: https and the Ingress's host.
    url: ""
  # A sign-on proxy such as oauth2-proxy. Its headers are believed only from these addresses or ranges.
  proxy:
    addresses: []
    userHeader: X-Forwarded-User
    groupsHeader: X-Forwarded-Groups
    # Where the proxy ends its session, such as /oauth2/sign_out.
    signOutUrl: ""
  # What each group may see, such as {platform: all, shop-team: {projects: [shop]}}.
  groups: {}
  # What all who sign in may see, whatever their groups: all, or lists as for a group.
  everyone: ""
  # Let in everyone who can reach the Service.
  noAuth: false
  # Names under which viewers reach Wavegate, besides those of the Ingress and the Service.
  publicHosts: []

# Which part of the fleet this release reads. Empty lists mean all of it.
cluster:
  projects: []
  destinations: []
  # Also narrows the RBAC. Include the namespace that holds your units.
  namespaces: []
  # A Secret whose key `config` is a kubeconfig for other clusters.
  kubeconfigSecret: ""
  # The first is where the controller runs, and the others are its destinations. `in-cluster` is this cluster.
  contexts: []

argocd:
  # Argo CD's API, and a Secret whose key `token` may get applications.
  url: ""
  tokenSecret: ""

sources:
  # The Git hosts, chart repositories and registries that may be called; "*" is any, private ones too.
  # With none, nothing is fetched and units are drawn from their inventories.
  allowHosts: []
  # A Secret with any of the keys git-credentials, ssh-privatekey, known_hosts, repositories.yaml, .dockerconfigjson.
  credentialsSecret: ""
  cacheSize: 4Gi

# The content of wavegate.yaml.
config: {}

history:
  enabled: true
  days: 14
  megabytes: 256
  persistence:
    # Without a claim, history ends with the Pod.
    enabled: true
    existingClaim: ""
    storageClass: ""
    size: 1Gi

serviceAccount:
  create: true
  name: ""
  annotations: {}

# Every rule is granted `list` and `watch` alone, and one that would reach Secrets is refused.
# `wavegate rbac --format helm` prints the two lists for your estate.
rbac:
  create: true
  # API groups of your operators, whose every kind may then be read.
  extraApiGroups: []
  clusterRules:
    - apiGroups: [""]
      resources: [namespaces, persistentvolumes]
    - apiGroups: [admissionregistration.k8s.io]
      resources:
        - mutatingwebhookconfigurations
        - validatingadmissionpolicies
        - validatingadmissionpolicybindings
        - validatingwebhookconfigurations
    - apiGroups: [apiextensions.crossplane.io]
      resources: [compositeresourcedefinitions, compositions, managedresourcedefinitions]
    - apiGroups: [apiextensions.k8s.io]
      resources: [customresourcedefinitions]
    - apiGroups: [apiregistration.k8s.io]
      resources: [apiservices]
    - apiGroups: [cert-manager.io]
      resources: [clusterissuers]
    - apiGroups: [external-secrets.io]
      resources: [clustersecretstores]
    - apiGroups: [networking.k8s.io]
      resources: [ingressclasses]
    - apiGroups: [olm.operatorframework.io]
      resources: [clustercatalogs, clusterextensions]
    - apiGroups: [pkg.crossplane.io]
      resources: [configurationrevisions, configurations, functionrevisions, functions, providerrevisions, providers]
    - apiGroups: [rbac.authorization.k8s.io]
      resources: [clusterrolebindings, clusterroles]
    - apiGroups: [scheduling.k8s.io]
      resources: [priorityclasses]
    - apiGroups: [storage.k8s.io]
      resources: [csidrivers, storageclasses]
  namespacedRules:
    - apiGroups: [""]
      resources: [configmaps, events, limitranges, persistentvolumeclaims, pods, resourcequotas, serviceaccounts, services]
    - apiGroups: [apps]
      resources: [daemonsets, deployments, replicasets, statefulsets]
    - apiGroups: [argoproj.io]
      resources: [applications, applicationsets, appprojects, argocds]
    - apiGroups: [autoscaling]
      resources: [horizontalpodautoscalers]
    - apiGroups: [batch]
      resources: [cronjobs, jobs]
    - apiGroups: [cert-manager.io]
      resources: [certificates, issuers]
    - apiGroups: [discovery.k8s.io]
      resources: [endpointslices]
    - apiGroups: [external-secrets.io]
      resources: [externalsecrets, secretstores]
    - apiGroups: [fluxcd.controlplane.io]
      resources: [fluxinstances, resourcesets]
    - apiGroups: [helm.toolkit.fluxcd.io]
      resources: [helmreleases]
    - apiGroups: [kustomize.toolkit.fluxcd.io]
      resources: [kustomizations]
    - apiGroups: [networking.k8s.io]
      resources: [ingresses, networkpolicies]
    - apiGroups: [operators.coreos.com]
      resources: [catalogsources, clusterserviceversions, installplans, operatorgroups, subscriptions]
    - apiGroups: [policy]
      resources: [poddisruptionbudgets]
    - apiGroups: [rbac.authorization.k8s.io]
      resources: [rolebindings, roles]
    - apiGroups: [source.extensions.fluxcd.io]
      resources: [artifactgenerators]
    - apiGroups: [source.toolkit.fluxcd.io]
      resources: [buckets, externalartifacts, gitrepositories, helmcharts, helmrepositories, ocirepositories]

service:
  type: ClusterIP
  port: 80
  # The port of a sign-on proxy among extraContainers, if there is one.
  targetPort: wavegate
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# The rules of alerts.yaml.
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap with dashboard.json, for the Grafana sidecar that looks for these labels.
grafanaDashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

resources:
  requests:
    cpu: 100m
    memory: 512Mi
  # helm and kustomize run in this container too.
  limits:
    memory: 2Gi

podSecurityContext:
  runAsNonRoot: true
  # OpenShift chooses its own: set this to null there.
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

extraArgs: []
extraEnv: []
extraContainers: []
extraVolumes: []
extraVolumeMounts: []
