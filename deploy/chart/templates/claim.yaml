{{- with .Values.history.persistence }}
{{- if and $.Values.history.enabled .enabled (not .existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "wavegate.metadata" (list $ nil) | nindent 2 }}
  annotations:
    # The history outlasts `helm uninstall`, and a new release of the same name takes it up.
    helm.sh/resource-policy: keep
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
