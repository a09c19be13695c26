apiVersion: v1
kind: ConfigMap
metadata: {{- include "wavegate.metadata" (list . nil) | nindent 2 }}
data: {{- include "wavegate.settings" . | nindent 2 }}
