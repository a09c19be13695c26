{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "wavegate.metadata" (list . .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "wavegate.selector" . | nindent 6 }}
  endpoints:
    - port: {{ include "wavegate.metricsPort" . }}
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      {{- with .Values.access.tokenSecret }}
      authorization:
        credentials:
          name: {{ quote . }}
          key: token
      {{- end }}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "wavegate.metadata" (list . .Values.prometheusRule.labels) | nindent 2 }}
spec: {{- .Files.Get "alerts.yaml" | trim | nindent 2 }}
{{- end }}
{{- if (.Values.grafanaDashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- $metadata := include "wavegate.metadata" (list . .Values.grafanaDashboard.labels) | fromYaml }}
  {{- set $metadata "name" (printf "%s-dashboard" $metadata.name) | toYaml | nindent 2 }}
data:
  wavegate.json: {{ .Files.Get "dashboard.json" | quote }}
{{- end }}
