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
local compared = status.sync.comparedTo or {}
local seen = compared.sources or { compared.source }
for index, source in ipairs(obj.spec.sources or { obj.spec.source }) do
  for _, field in ipairs({ "repoURL", "path", "chart", "targetRevision" }) do
    if seen[index] ~= nil and (seen[index][field] or "") ~= (source[field] or "") then
      return waiting("Its status is out of date")
    end
  end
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
