apiVersion: v1
kind: Service
metadata: {{- include "wavegate.metadata" (list . nil) | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  # There is no other Pod to turn to, and the partial view says what it is still reading.
  publishNotReadyAddresses: true
  selector: {{- include "wavegate.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: {{ .Values.service.targetPort }}
    {{- if include "wavegate.metricsPort" . | eq "metrics" }}
    - name: metrics
      port: 9590
      targetPort: wavegate
    {{- end }}
