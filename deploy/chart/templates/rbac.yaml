{{/* A ClusterRole, bound in each of `namespaces`; "" stands for the whole cluster. */}}
{{- define "wavegate.grant" }}
{{- $root := .root }}
{{- $name := printf "%s:%s%s" $root.Release.Namespace (include "wavegate.name" $root) .suffix }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ quote $name }}
  labels: {{- include "wavegate.labels" $root | nindent 4 }}
rules:
  {{- range .rules }}
  {{- if and (or (has "" .apiGroups) (has "*" .apiGroups)) (or (has "secrets" .resources) (has "*" .resources)) }}
  {{- fail (printf "The rule %s would let Wavegate read Secrets, which it never needs." (toJson .)) }}
  {{- end }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [list, watch]
  {{- end }}
{{- range .namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ empty . | ternary "ClusterRoleBinding" "RoleBinding" }}
metadata:
  name: {{ quote $name }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "wavegate.labels" $root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "wavegate.account" $root }}
    namespace: {{ $root.Release.Namespace | quote }}
{{- end }}
{{- end }}

{{- with .Values.rbac }}
{{- if .create }}
{{- $rules := .namespacedRules }}
{{- with .extraApiGroups }}{{ $rules = append $rules (dict "apiGroups" . "resources" (list "*")) }}{{ end }}
{{- $everywhere := list "" }}
{{- include "wavegate.grant" (dict "root" $ "suffix" "" "rules" .clusterRules "namespaces" $everywhere) }}
{{- include "wavegate.grant" (dict "root" $ "suffix" ":namespaced" "rules" $rules "namespaces" ($.Values.cluster.namespaces | default $everywhere)) }}
{{- end }}
{{- end }}
