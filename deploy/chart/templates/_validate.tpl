{{/* What Wavegate would refuse at start is refused here, before anything is applied. */}}
{{- define "wavegate.validate" -}}
{{- $access := .Values.access }}
{{- $oidc := $access.oidc | default dict }}
{{- $namesPeople := or $oidc.issuer $access.proxy.addresses }}
{{- $signsIn := or $access.tokenSecret $namesPeople }}
{{- $grants := or $access.groups $access.everyone }}
{{- if not .Values.image.repository }}
{{- fail "Set image.repository to where you pushed the image that the Dockerfile builds." }}
{{- else if not (or $signsIn $access.noAuth) }}
{{- fail "Choose who may look: set access.oidc, access.tokenSecret, access.proxy.addresses or access.noAuth." }}
{{- else if and $access.noAuth (or $signsIn $access.wallboardTokenSecret) }}
{{- fail "access.noAuth cannot be used with a token, OIDC or a proxy." }}
{{- else if and $grants (not $namesPeople) }}
{{- fail "access.groups come from a sign-on proxy or OIDC: set access.proxy.addresses or access.oidc." }}
{{- else if ne (empty $oidc.issuer) (empty $oidc.clientId) }}
{{- fail "access.oidc needs both issuer and clientId." }}
{{- else if and $oidc.issuer (not (or $oidc.url .Values.ingress.host)) }}
{{- fail "Set access.oidc.url, or ingress.host, to where viewers reach Wavegate." }}
{{- else if and $oidc.issuer (not $grants) }}
{{- fail "Say who may look: set access.groups, or access.everyone for all who can sign in." }}
{{- else if and $access.wallboard (not $access.wallboardTokenSecret) }}
{{- fail "access.wallboard limits the wallboard token: set access.wallboardTokenSecret." }}
{{- else if and .Values.serviceMonitor.enabled (not (or $access.tokenSecret $access.noAuth)) }}
{{- fail "Prometheus cannot sign on as a person: set access.tokenSecret too." }}
{{- else if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "Set ingress.host." }}
{{- else if and .Values.argocd.url (not .Values.argocd.tokenSecret) }}
{{- fail "argocd.url needs argocd.tokenSecret." }}
{{- else if and (without .Values.cluster.contexts "in-cluster") (not .Values.cluster.kubeconfigSecret) }}
{{- fail "cluster.contexts are those of a kubeconfig: set cluster.kubeconfigSecret." }}
{{- end }}
{{- end }}
