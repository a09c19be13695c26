apiVersion: v1
kind: ConfigMap
metadata: {{- include "wavegate.metadata" (list . nil) | nindent 2 }}
data:
  wavegate.yaml: {{ include "wavegate.config" . | quote }}
  {{- with include "wavegate.access" . }}
  access.yaml: {{ quote . }}
  {{- end }}
