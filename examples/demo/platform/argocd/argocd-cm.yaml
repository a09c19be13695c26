apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
  labels:
    app.kubernetes.io/part-of: argocd
data:
  # Without this, the waves of an app of apps order only the creation of its children.
  resource.customizations.health.argoproj.io_Application: |
    local status = obj.status or {}
    local synced = status.operationState ~= nil and status.operationState.phase == "Succeeded"
    if synced and status.health ~= nil and status.sync ~= nil and status.sync.status == "Synced" then
      return { status = status.health.status }
    end
    return { status = "Progressing", message = "Waiting for the sync to finish" }
  # A ConfigMap key cannot hold a "*", so a wildcard has to go in this block.
  resource.customizations: |
    "*.upbound.io/*":
      health.lua: |
        if obj.kind == "ProviderConfig" then
          return { status = "Healthy" }
        end
        local met = {}
        for _, condition in ipairs((obj.status or {}).conditions or {}) do
          local current = condition.observedGeneration == nil or condition.observedGeneration == obj.metadata.generation
          met[condition.type] = current and condition.status == "True"
        end
        if met.Ready and met.Synced then
          return { status = "Healthy" }
        end
        return { status = "Progressing", message = "Waiting for the cloud resource" }
