{{- define "wavegate.name" -}}
{{- $default := contains "wavegate" .Release.Name | ternary .Release.Name (printf "%s-wavegate" .Release.Name) -}}
{{- .Values.fullnameOverride | default $default | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "wavegate.account" -}}
{{- .Values.serviceAccount.name | default (include "wavegate.name" .) -}}
{{- end }}

{{- define "wavegate.selector" -}}
app.kubernetes.io/name: wavegate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "wavegate.labels" -}}
{{ include "wavegate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root, and further labels. */}}
{{- define "wavegate.metadata" -}}
{{- $root := first . -}}
name: {{ include "wavegate.name" $root }}
namespace: {{ $root.Release.Namespace | quote }}
labels: {{- merge (include "wavegate.labels" $root | fromYaml) (last . | default dict) | toYaml | nindent 2 }}
{{- end }}

{{/* The files in /etc/wavegate/settings. */}}
{{- define "wavegate.settings" -}}
wavegate.yaml: {{ merge (dict) (.Values.config | default dict) (dict "version" 1) | toYaml | quote }}
{{- with .Values.access }}
{{- if .proxy.addresses }}
{{- $file := dict "version" 1 "proxy" .proxy }}
{{- if .groups }}{{ $_ := set $file "groups" .groups }}{{ end }}
access.yaml: {{ toYaml $file | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* Prometheus goes past a sidecar, with the token. */}}
{{- define "wavegate.metricsPort" -}}
{{- and .Values.serviceMonitor.enabled (ne (toString .Values.service.targetPort) "wavegate") | ternary "metrics" "http" -}}
{{- end }}
