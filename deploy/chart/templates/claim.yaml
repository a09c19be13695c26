{{- with .Values.history.persistence }}
{{- if and $.Values.history.enabled .enabled (not .existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "wavegate.metadata" (list $ nil) | nindent 2 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .size }}
{{- end }}
{{- end }}
