{{/* What to read. `doctor` and `rbac` take these too. */}}
{{- define "wavegate.sourceArgs" -}}
- --config=/etc/wavegate/settings/wavegate.yaml
{{- $cluster := .Values.cluster }}
{{- $lists := dict "allow-host" .Values.sources.allowHosts "context" $cluster.contexts "project" $cluster.projects "destination" $cluster.destinations "namespace" $cluster.namespaces }}
{{- range $flag, $values := $lists }}
{{- range $values }}
- {{ printf "--%s=%s" $flag . | quote }}
{{- end }}
{{- end }}
{{- if not .Values.sources.allowHosts }}
- --offline
{{- end }}
{{- with .Values.argocd.url }}
- {{ print "--argocd-url=" . | quote }}
{{- end }}
{{- end }}

{{- define "wavegate.args" -}}
- serve
- --host=0.0.0.0
- --port=4590
{{- if include "wavegate.access" . }}
- --access=/etc/wavegate/settings/access.yaml
{{- end }}
{{- if .Values.access.noAuth }}
- --no-auth
{{- end }}
{{- $hosts := .Values.access.publicHosts }}
{{- if .Values.ingress.enabled }}{{ $hosts = append $hosts .Values.ingress.host }}{{ end }}
{{- if $hosts }}
{{- /* Once one name is given, Wavegate refuses all others. */}}
{{- $name := include "wavegate.name" . }}
{{- $service := printf "%s.%s" $name .Release.Namespace }}
{{- $hosts = concat $hosts (list $name $service (print $service ".svc") (print $service ".svc.cluster.local")) }}
{{- end }}
{{- range $hosts }}
- {{ print "--public-host=" . | quote }}
{{- end }}
{{ include "wavegate.sourceArgs" . }}
{{- if .Values.history.enabled }}
- --history=/var/lib/wavegate/history.db
- --history-days={{ .Values.history.days }}
- --history-mb={{ .Values.history.megabytes }}
{{- else }}
- --no-history
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{- define "wavegate.env" -}}
{{- $plain := dict "HOME" "/tmp" "WAVEGATE_CACHE_DIR" "/var/cache/wavegate" "WAVEGATE_STATE_DIR" "/var/lib/wavegate" }}
{{- if .Values.cluster.kubeconfigSecret }}
{{- $_ := set $plain "KUBECONFIG" "/etc/wavegate/kubeconfig/config" }}
{{- end }}
{{- if .Values.sources.credentialsSecret }}
{{- $folder := "/etc/wavegate/credentials" }}
{{- /* The helper only answers: Git would otherwise try to write to the read-only file. */}}
{{- $helper := printf "!f() { test $1 != get || git credential-store --file=%s/git-credentials get; }; f" $folder }}
{{- $ssh := printf "ssh -i %s/ssh-privatekey -o UserKnownHostsFile=%s/known_hosts -o BatchMode=yes" $folder $folder }}
{{- $_ := merge $plain (dict "GIT_CONFIG_COUNT" "1" "GIT_CONFIG_KEY_0" "credential.helper" "GIT_CONFIG_VALUE_0" $helper "GIT_SSH_COMMAND" $ssh) }}
{{- $_ := merge $plain (dict "HELM_REPOSITORY_CONFIG" (print $folder "/repositories.yaml") "HELM_REGISTRY_CONFIG" (print $folder "/.dockerconfigjson")) }}
{{- end }}
{{- range $name, $value := $plain }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- $access := .Values.access }}
{{- range $name, $secret := dict "WAVEGATE_TOKEN" $access.tokenSecret "WAVEGATE_WALLBOARD_TOKEN" $access.wallboardTokenSecret "ARGOCD_AUTH_TOKEN" .Values.argocd.tokenSecret }}
{{- if $secret }}
- name: {{ $name }}
  valueFrom:
    secretKeyRef:
      name: {{ quote $secret }}
      key: token
{{- end }}
{{- end }}
{{- with ($access.oidc).clientSecretName }}
- name: WAVEGATE_OIDC_CLIENT_SECRET
  valueFrom:
    secretKeyRef:
      name: {{ quote . }}
      key: client-secret
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
