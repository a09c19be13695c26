/** Lua source: the standard libraries as gopher-lua has them, less everything that reaches outside. */
export const LIBRARIES = String.raw`
local function whole(value)
  return math.type(value) == "float" and math.tointeger(value) or value
end

local expired, watched
local function expire()
  expired = true
  error("out of time", 0)
end

-- Native code is not counted in instructions. Where it could run long, a quick run ends and a watched one follows.
local function watchedIf(isCostly, body)
  return function(...)
    if not watched and isCostly(...) then expire() end
    return body(...)
  end
end
local function always() return true end
local function isLong(list) return type(list) == "table" and rawlen(list) > 1000 end
local function mayBacktrack(text, pattern)
  local _, repetitions = string.gsub(tostring(pattern), "[*+?-]", "")
  return (#tostring(text) + 1) ^ (repetitions + 1) * #tostring(pattern) > 1e6 or string.find(tostring(pattern), "%%b")
end

local function pick(from, names)
  local picked = {}
  for name in names:gmatch("%S+") do picked[name] = from[name] end
  return picked
end

local tables = { sort = table.sort }
function tables.getn(list) return #list end
function tables.maxn(list)
  local largest = 0
  for key in next, list do
    if type(key) == "number" and key > largest then largest = key end
  end
  return largest
end
function tables.insert(list, ...)
  local position, value = ...
  if select("#", ...) > 1 and position > #list + 1 then list[position] = value else table.insert(list, ...) end
end
function tables.remove(list, position)
  if position == nil or (position >= 1 and position <= #list) then return table.remove(list, position or #list) end
end
function tables.concat(list, separator, first, last)
  local items = {}
  for index = math.max(first or 1, 1), math.min(last or #list, #list) do items[#items + 1] = whole(list[index]) end
  return table.concat(items, separator)
end
for name, body in next, pick(tables, "insert remove sort") do tables[name] = watchedIf(isLong, body) end

local strings = pick(string, "byte char len lower reverse sub upper")
for name, body in next, pick(string, "find gmatch gsub match") do strings[name] = watchedIf(mayBacktrack, body) end
strings.gfind, strings.rep = strings.gmatch, watchedIf(always, string.rep)
-- gopher-lua formats with Go's fmt, which takes any value for any verb.
function strings.format(template, ...)
  if #template > 1000 and not watched then expire() end
  local values, used = { ... }, 0
  return (string.gsub(template, "%%([-+ #%d.]*)([%a%%])", function(flags, verb)
    if verb == "%" then return "%" end
    used = used + 1
    local value = whole(values[used])
    if type(value) == "number" and verb:find("[cdioxX]") then
      return string.format("%" .. flags .. verb, whole((math.modf(value))))
    end
    if type(value) == "number" and verb:find("[eEfgG]") then return string.format("%" .. flags .. verb, value) end
    return string.format(verb == "q" and "%q" or "%" .. flags:match("^%-?[1-9]?%d?") .. "s", tostring(value))
  end))
end

local maths = pick(math, "abs acos asin atan ceil cos deg exp floor fmod huge log max min modf pi rad sin sqrt tan")
maths.atan2, maths.mod, maths.random = math.atan, math.fmod, math.random
function maths.randomseed() end
function maths.pow(x, y) return whole(x ^ y) end
function maths.log10(x) return math.log(x, 10) end
function maths.ldexp(x, exponent) return whole(x * 2 ^ exponent) end

-- Argo CD's containers run in UTC. Its restricted os.time ignores fields that are not numbers.
local function clock(readsText)
  local function field(date, name, default)
    local value = date[name]
    if type(value) == "string" and readsText then value = tonumber(value) end
    return type(value) == "number" and math.floor(value) or default
  end
  local library = {}
  function library.time(date)
    if date == nil then return os.time() end
    local sinceMarch = field(date, "year", -1) * 12 + field(date, "month", -1) - 3
    local year, month = sinceMarch // 12, sinceMarch % 12
    local days = year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719469
    local hours = (days + field(date, "day", -1)) * 24 + field(date, "hour", 12)
    return (hours * 60 + field(date, "min", 0)) * 60 + field(date, "sec", 0)
  end
  function library.date(format, time)
    return os.date("!" .. (format or "%c"):gsub("^!+", ""), time and math.floor(time))
  end
  return library
end
local restrictedOs, openOs = clock(false), clock(true)
openOs.clock = os.clock
function openOs.difftime(later, earlier) return later - earlier end

local base = pick(_G, "assert error getmetatable ipairs next pairs rawequal rawget rawset select type")
base._VERSION, base.unpack = "Lua 5.1", table.unpack
function base.print() end
function base.collectgarbage() return 0 end
function base.tostring(value) return tostring(whole(value)) end
function base.tonumber(value, radix)
  if type(value) == "number" then return value end
  return whole(radix and type(value) == "string" and tonumber(value, radix) or not radix and tonumber(value) or nil)
end
-- Tables have no finalizers in 5.1, and one would run after the script's time is up.
base.setmetatable = watchedIf(always, function(object, metatable)
  if type(metatable) == "table" then rawset(metatable, "__gc", nil) end
  return setmetatable(object, metatable)
end)
`;
