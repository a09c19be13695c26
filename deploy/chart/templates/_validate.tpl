{{/* What Wavegate would refuse at start is refused here, before anything is applied. */}}
{{- define "wavegate.validate" -}}
{{- $access := .Values.access }}
{{- $signsIn := or $access.tokenSecret $access.proxy.addresses }}
{{- if not .Values.image.repository }}
{{- fail "Set image.repository to where you pushed the image that the Dockerfile builds." }}
{{- else if not (or $signsIn $access.noAuth) }}
{{- fail "Choose who may look: set access.tokenSecret, access.proxy.addresses or access.noAuth." }}
{{- else if and $access.noAuth (or $signsIn $access.wallboardTokenSecret) }}
{{- fail "access.noAuth cannot be used with a token or a proxy." }}
{{- else if and $access.groups (not $access.proxy.addresses) }}
{{- fail "access.groups come from a sign-on proxy: set access.proxy.addresses." }}
{{- else if and .Values.serviceMonitor.enabled (not (or $access.tokenSecret $access.noAuth)) }}
{{- fail "Prometheus cannot sign on at a proxy: set access.tokenSecret too." }}
{{- else if and .Values.ingress.enabled (not .Values.ingress.host) }}
{{- fail "Set ingress.host." }}
{{- else if and .Values.argocd.url (not .Values.argocd.tokenSecret) }}
{{- fail "argocd.url needs argocd.tokenSecret." }}
{{- else if and (without .Values.cluster.contexts "in-cluster") (not .Values.cluster.kubeconfigSecret) }}
{{- fail "cluster.contexts are those of a kubeconfig: set cluster.kubeconfigSecret." }}
{{- end }}
{{- end }}
