{{- include "wavegate.validate" . -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "wavegate.metadata" (list . nil) | nindent 2 }}
spec:
  # One process holds the history file.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "wavegate.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "wavegate.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        # The access file is left out: Wavegate follows it without a restart.
        checksum/settings: {{ include "wavegate.config" . | sha256sum }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ include "wavegate.account" . }}
      # A Service named wavegate would otherwise set variables that begin with WAVEGATE_.
      enableServiceLinks: false
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: wavegate
          {{- $tag := .Values.image.tag | default .Chart.AppVersion }}
          image: {{ printf "%s:%s" .Values.image.repository $tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: {{- include "wavegate.args" . | nindent 12 }}
          env: {{- include "wavegate.env" . | trim | nindent 12 }}
          ports:
            - name: wavegate
              containerPort: 4590
          startupProbe:
            httpGet: { path: /healthz, port: wavegate }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          # Analysing a large estate can keep the process busy for seconds.
          livenessProbe:
            httpGet: { path: /healthz, port: wavegate }
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: wavegate }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: settings, mountPath: /etc/wavegate/settings, readOnly: true }
            - { name: temporary, mountPath: /tmp }
            - { name: cache, mountPath: /var/cache/wavegate }
            - { name: history, mountPath: /var/lib/wavegate }
            {{- if .Values.cluster.kubeconfigSecret }}
            - { name: kubeconfig, mountPath: /etc/wavegate/kubeconfig, readOnly: true }
            {{- end }}
            {{- if .Values.sources.credentialsSecret }}
            - { name: credentials, mountPath: /etc/wavegate/credentials, readOnly: true }
            {{- end }}
            {{- if (.Values.access.oidc).caConfigMap }}
            - { name: oidc, mountPath: /etc/wavegate/oidc, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
        {{- with .Values.extraContainers }}{{ toYaml . | nindent 8 }}{{ end }}
      volumes:
        - name: settings
          configMap:
            name: {{ include "wavegate.name" . }}
        - name: temporary
          emptyDir: {}
        - name: cache
          emptyDir:
            sizeLimit: {{ .Values.sources.cacheSize }}
        - name: history
          {{- if and .Values.history.enabled .Values.history.persistence.enabled }}
          persistentVolumeClaim:
            claimName: {{ .Values.history.persistence.existingClaim | default (include "wavegate.name" .) }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- range $name, $secret := dict "kubeconfig" .Values.cluster.kubeconfigSecret "credentials" .Values.sources.credentialsSecret }}
        {{- if $secret }}
        - name: {{ $name }}
          secret:
            secretName: {{ quote $secret }}
        {{- end }}
        {{- end }}
        {{- with (.Values.access.oidc).caConfigMap }}
        - name: oidc
          configMap:
            name: {{ quote . }}
        {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
