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

{{- define "wavegate.config" -}}
{{- merge (dict) (.Values.config | default dict) (dict "version" 1) | toYaml -}}
{{- end }}

{{/* The access file, or nothing if it would say nothing. */}}
{{- define "wavegate.access" -}}
{{- $access := .Values.access }}
{{- $file := dict }}
{{- range $part := list "groups" "everyone" "wallboard" }}
{{- with get $access $part }}{{ $_ := set $file $part . }}{{ end }}
{{- end }}
{{- if $access.proxy.addresses }}
{{- $proxy := dict }}
{{- range $key, $value := $access.proxy }}{{ if $value }}{{ $_ := set $proxy $key $value }}{{ end }}{{ end }}
{{- $_ := set $file "proxy" $proxy }}
{{- /* A running Wavegate takes a file whose groups are merely gone for a mistake. */}}
{{- if not (or $access.groups $access.everyone) }}{{ $_ := set $file "everyone" "all" }}{{ end }}
{{- end }}
{{- if ($access.oidc).issuer }}
{{- $oidc := dict "url" (print "https://" .Values.ingress.host) }}
{{- range $key, $value := omit $access.oidc "clientSecretName" "caConfigMap" }}
{{- if $value }}{{ $_ := set $oidc $key $value }}{{ end }}
{{- end }}
{{- if ($access.oidc).caConfigMap }}{{ $_ := set $oidc "caFile" "../oidc/ca.crt" }}{{ end }}
{{- $_ := set $file "oidc" $oidc }}
{{- end }}
{{- if $file }}{{ set $file "version" 1 | toYaml }}{{ end }}
{{- end }}

{{/* Prometheus goes past a sidecar, with the token. */}}
{{- define "wavegate.metricsPort" -}}
{{- and .Values.serviceMonitor.enabled (ne (toString .Values.service.targetPort) "wavegate") | ternary "metrics" "http" -}}
{{- end }}
