import { LIBRARIES } from "./libraries";

/** About what gopher-lua gets through in the second that Argo CD allows. */
const MAX_INSTRUCTIONS = 30_000_000;
const QUICK_INSTRUCTIONS = 20_000;

/**
 * Lua source that defines `compile(id, chunk)` and `judge(id, libraries, pace, objectSource)`. Both answer with an outcome,
 * a status and a message. Each run gets globals and libraries of its own, so no script can affect another.
 */
export const PRELUDE = String.raw`${LIBRARIES}
local rightOperand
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
OPEN.coroutine = pick(coroutine, "resume running status yield")
OPEN.coroutine.create, OPEN.coroutine.wrap = watchedIf(always, coroutine.create), watchedIf(always, coroutine.wrap)
local CLOSED = { table = tables }

local function copy(source)
  local result = {}
  for key, value in next, source do result[key] = value end
  return result
end

-- Of the script that is running.
local globals, libraries

base.load = watchedIf(always, function(source) return load(source, "=string", "t", globals) end)
base.loadstring = base.load
function base.require(name)
  if libraries[name] then return globals[name] end
  if name == "os" then return copy(restrictedOs) end
  error("module " .. tostring(name) .. " not found", 2)
end

local LAZY_GLOBALS = { __metatable = false, __index = function(own, name)
  if name == "_G" then return own end
  local value = base[name] or (libraries[name] and copy(libraries[name]))
  rawset(own, name, value)
  return value
end }

-- The libraries above call string methods too, so a closed script is told apart by where the call comes from.
local function closedStringMethod(_, name)
  if debug.getinfo(2, "S").source == "=prelude" then return string[name] end
  error("strings have no method " .. tostring(name) .. " while the string library is closed", 2)
end
local function openStringMethod(_, name) return strings[name] end

local function lastResult(succeeded, ...)
  debug.sethook()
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

function judge(id, openness, pace, objectSource)
  local readObject = load(objectSource, "=object", "t")
  if not readObject then return "unreadable" end
  globals = setmetatable({ obj = readObject(), actionParams = {} }, LAZY_GLOBALS)
  libraries = openness == "open" and OPEN or CLOSED
  stringMetatable.__index = openness == "open" and openStringMethod or closedStringMethod
  expired, watched = false, pace == "watched"
  debug.sethook(expire, "", watched and ${MAX_INSTRUCTIONS} or ${QUICK_INSTRUCTIONS})
  local succeeded, result, isFalse = lastResult(pcall(chunks[id], globals, join))
  globals, rightOperand = nil, nil
  if expired then return "timeout" end
  if succeeded then return interpret(isFalse and true or result) end
  if result == "not enough memory" then return "memory" end
  return "error", nil, isText(result) and result or "it raised an error"
end
`;
