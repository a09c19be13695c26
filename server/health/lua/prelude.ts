import { LIBRARIES } from "./libraries";

/** About what gopher-lua gets through in the second that Argo CD allows. */
const MAX_INSTRUCTIONS = 30_000_000;

/**
 * Lua source that defines `compile(id, chunk)` and `judge(id, openLibs, objectSource)`. Both answer with an outcome,
 * a status and a message. Each run gets globals and libraries of its own, so no script can affect another.
 */
export const PRELUDE = String.raw`${LIBRARIES}
local expired, rightOperand
local chunks = {}

local stringMetatable = getmetatable("")
stringMetatable.__metatable = false

local function isText(value) return type(value) == "string" or type(value) == "number" end
local joinLeft = setmetatable({}, { __metatable = false, __concat = function(left)
  local right = rightOperand
  if isText(left) and isText(right) then return whole(left) .. whole(right) end
  if type(right) == "table" and getmetatable(right) then return left .. right end
  error("cannot concatenate " .. type(left) .. " and " .. type(right), 2)
end })
local join = setmetatable({}, { __metatable = false, __concat = function(_, right)
  rightOperand = right
  return joinLeft
end })

local function expire()
  expired = true
  error("out of time", 0)
end
local function unlessExpired(...)
  if expired then expire() end
  return ...
end
function base.pcall(...) return unlessExpired(pcall(...)) end
function base.xpcall(body, handler)
  local results = table.pack(base.pcall(body))
  if results[1] then return table.unpack(results, 1, results.n) end
  return false, handler(results[2])
end

local OPEN = { table = tables, string = strings, math = maths, os = openOs }
OPEN.coroutine = pick(coroutine, "create resume running status wrap yield")
local CLOSED = { table = tables }

local function copy(source)
  local result = {}
  for key, value in next, source do result[key] = value end
  return result
end

local function globalsFor(object, openLibs)
  local libraries = openLibs and OPEN or CLOSED
  local globals = { obj = object, actionParams = {} }
  local function load51(source) return load(source, "=string", "t", globals) end
  local function require51(name)
    if libraries[name] then return globals[name] end
    if name == "os" then return copy(restrictedOs) end
    error("module " .. tostring(name) .. " not found", 2)
  end
  local own = { _G = globals, require = require51, load = load51, loadstring = load51 }
  return setmetatable(globals, { __index = function(_, name)
    local value = base[name] or own[name] or (libraries[name] and copy(libraries[name])) or nil
    rawset(globals, name, value)
    return value
  end })
end

-- The libraries above call string methods too, so a closed script is told apart by where the call comes from.
local function closedStringMethod(_, name)
  if debug.getinfo(2, "S").source == "=prelude" then return string[name] end
  error("strings have no method " .. tostring(name) .. " while the string library is closed", 2)
end
local function openStringMethod(_, name) return strings[name] end

local function lastResult(succeeded, ...)
  local count = select("#", ...)
  return succeeded, count > 0 and select(count, ...) or nil, count > 0 and select(count, ...) == false
end

-- Argo CD decodes the result as JSON: keys in any case, and a value of the wrong type empties it.
local function interpret(result)
  if result == nil then return "silent" end
  if type(result) ~= "table" then return "error", nil, "it returned a " .. type(result) .. ", not a table" end
  if type((next(result))) ~= "string" then return "silent" end
  local fields = {}
  for key, value in next, result do
    local name = type(key) == "string" and string.lower(key)
    if name == "status" or name == "message" then
      if type(value) ~= "string" then return "silent" end
      if key == name or fields[name] == nil then fields[name] = value end
    end
  end
  return "answered", fields.status or "", fields.message
end

function compile(id, chunk)
  local compiled, fault = load(chunk, "=script", "t")
  chunks[id] = compiled
  return compiled and "silent" or "error", nil, fault
end

function judge(id, openLibs, objectSource)
  local readObject = load(objectSource, "=object", "t", {})
  if not readObject then return "unreadable" end
  local globals = globalsFor(readObject(), openLibs == "open")
  stringMetatable.__index = openLibs == "open" and openStringMethod or closedStringMethod
  expired = false
  debug.sethook(expire, "", ${MAX_INSTRUCTIONS})
  local succeeded, result, isFalse = lastResult(pcall(chunks[id], globals, join))
  debug.sethook()
  rightOperand = nil
  if expired then return "timeout" end
  if succeeded then return interpret(isFalse and true or result) end
  if result == "not enough memory" then return "memory" end
  return "error", nil, isText(result) and result or "it raised an error"
end
`;
