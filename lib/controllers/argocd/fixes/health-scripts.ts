/* Lua that Argo CD runs without its open libraries. */

export const STRICT_APPLICATION_SCRIPT = `local function waiting(message)
  return { status = "Progressing", message = message }
end
local status = obj.status or {}
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "ComparisonError" or condition.type == "InvalidSpecError" then
    return waiting(condition.message)
  end
end
local last = status.operationState
if obj.operation ~= nil or (last ~= nil and last.phase ~= "Succeeded") then
  return waiting("Its sync has not finished")
end
if status.sync == nil or status.sync.status ~= "Synced" or status.health == nil then
  return waiting("It is not synced")
end
-- Just after its spec changes, its status still describes the old one.
-- The status leaves out empty settings, except inside Helm values.
local function same(a, b, exact)
  if type(a) ~= "table" and type(b) ~= "table" then
    return a == b or (not exact and (a or "") == (b or ""))
  end
  if not exact then a, b = a or {}, b or {} end
  if type(a) ~= type(b) then return false end
  for key, value in pairs(a) do
    if not same(value, b[key], exact or key == "valuesObject") then return false end
  end
  for key, value in pairs(b) do
    if a[key] == nil and not same(nil, value, exact or key == "valuesObject") then return false end
  end
  return true
end
local spec, seen = obj.spec, status.sync.comparedTo or {}
local current = same(spec.ignoreDifferences, seen.ignoreDifferences)
local wanted, compared = spec.destination or {}, seen.destination or {}
local cluster = (wanted.name or "") ~= "" and "name" or "server"
current = current and same(wanted[cluster], compared[cluster]) and same(wanted.namespace, compared.namespace)
if spec.sourceHydrator ~= nil then
  local hydration = (status.sourceHydrator or {}).currentOperation or {}
  current = current and hydration.phase == "Hydrated" and same(spec.sourceHydrator, hydration.sourceHydrator)
elseif #(spec.sources or {}) > 0 then
  current = current and same(spec.sources, seen.sources)
else
  current = current and same(spec.source, seen.source)
end
local metadata = (spec.syncPolicy or {}).managedNamespaceMetadata
if metadata ~= nil and last ~= nil and last.syncResult ~= nil then
  current = current and same(metadata, last.syncResult.managedNamespaceMetadata)
end
if not current then
  return waiting("Its status is out of date")
end
return { status = status.health.status, message = status.health.message }
`;

export function conditionsScript(types: string[]): string {
  return `local status = obj.status or {}
local met = {}
for _, condition in ipairs(status.conditions or {}) do
  local seen = condition.observedGeneration or status.observedGeneration
  met[condition.type] = condition.status == "True" and (seen == nil or seen == obj.metadata.generation)
end
if ${types.map((type) => `met.${type}`).join(" and ")} then
  return { status = "Healthy" }
end
return { status = "Progressing", message = "Waiting for ${types.join(" and ")}" }
`;
}
