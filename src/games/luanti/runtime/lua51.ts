/** Lua. The standard library as Lua 5.1 and LuaJIT have it. Nothing in it depends on the clock or on chance. */
export const LUA_51: string = String.raw`
local math_type, format = math.type, string.format

local function as_text(value)
  if math_type(value) == 'float' then return format('%.14g', value) end
  if is_stub(value) then return '?' end
  return value
end

local function as_integer(value)
  if value == nil or math_type(value) == 'integer' then return value end
  local number = tonumber(as_number(value))
  if not number then return value end
  return math.tointeger(number < 0 and math.ceil(number) or math.floor(number)) or 0
end

-- A script's "a .. b" arrives as "a .. true .. b", which Lua works out from the right.
do
  local held
  local joins = { string = true, number = true }
  debug.setmetatable(true, { __metatable = false, __concat = function(left, right)
    if left == true then
      held = right
      return false
    end
    right = held
    if type(left) == 'string' and type(right) == 'string' then return left .. right end
    left, right = as_text(left), as_text(right)
    if joins[type(left)] and (joins[type(right)] or type(right) == 'table') then return left .. right end
    error('attempt to concatenate a ' .. type(joins[type(left)] and right or left) .. ' value', 2)
  end })

  function Stub.__concat(left, right) return as_text(left) .. as_text(right == false and held or right) end

  local adapted = setmetatable({}, { __mode = 'k' })
  function env.setmetatable(target, meta)
    local concat = type(meta) == 'table' and rawget(meta, '__concat')
    if concat and not adapted[concat] then
      local function join(left, right) return concat(left, right == false and held or right) end
      adapted[join] = true
      rawset(meta, '__concat', join)
    end
    return setmetatable(target, meta)
  end
end

for name in string.gmatch('assert error next rawequal rawget rawset select type', '%S+') do env[name] = _G[name] end
env._G, env._VERSION, env.print = env, 'Lua 5.1', nothing
env.collectgarbage, env.gcinfo = constant(0), constant(0)

function env.getmetatable(value)
  if is_stub(value) then return nil end
  return getmetatable(value)
end

function env.tostring(value) return tostring(as_text(value)) end

function env.tonumber(value, base)
  if base and base ~= 10 then return tonumber(env.tostring(value), as_integer(base)) end
  return tonumber(value)
end

function env.unpack(list, first, last) return table.unpack(list, as_integer(first) or 1, as_integer(last) or #list) end

local function check_table(value, name)
  if type(value) ~= 'table' then error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(value) .. ')', 3) end
end

local function next_item(list, index)
  local value = rawget(list, index + 1)
  if value ~= nil then return index + 1, value end
end

function env.ipairs(list)
  check_table(list, 'ipairs')
  return next_item, list, 0
end

-- In the order of the keys, since Lua's own order differs from run to run.
local function sorted_pairs(source)
  check_table(source, 'pairs')
  local keys, names, others = {}, {}, {}
  for key in next, source do
    local kind = type(key)
    local list = kind == 'string' and names or kind == 'number' and keys or others
    list[#list + 1] = key
  end
  table.sort(keys)
  table.sort(names)
  table.move(names, 1, #names, #keys + 1, keys)
  table.move(others, 1, #others, #keys + 1, keys)
  local at = 0
  return function()
    while at < #keys do
      at = at + 1
      local value = rawget(source, keys[at])
      if value ~= nil then return keys[at], value end
    end
  end, source, nil
end
env.pairs = sorted_pairs

-- A script's function, and which of its upvalues holds its globals.
local function find_environment(target)
  if type(target) ~= 'function' then
    local info = target ~= 0 and debug.getinfo((target or 1) + 2, 'f')
    target = info and info.func
  end
  for index = 1, target and 255 or 0 do
    local name, value = debug.getupvalue(target, index)
    if name == '_ENV' and value ~= _G then return target, index, value end
    if not name then break end
  end
end

function env.getfenv(target)
  local _, _, globals = find_environment(target)
  return globals or env
end

function env.setfenv(target, globals)
  local found, index = find_environment(target)
  if found then debug.upvaluejoin(found, index, function() return globals end, 1) end
  return found or target
end

env.string = assign({}, string)
getmetatable('').__index = env.string
assign(env.string, {
  dump = constant(''),
  byte = function(text, ...) return string.byte(as_text(text), ...) end,
  gmatch = function(text, pattern) return string.gmatch(as_text(text), pattern) end,
  gfind = string.gmatch,
  len = function(text) return string.len(as_text(text)) end,
  lower = function(text) return string.lower(as_text(text)) end,
  upper = function(text) return string.upper(as_text(text)) end,
  find = function(text, pattern, from, plain) return string.find(as_text(text), pattern, as_integer(from), plain) end,
  match = function(text, pattern, from) return string.match(as_text(text), pattern, as_integer(from)) end,
  sub = function(text, first, last) return string.sub(as_text(text), as_integer(first), as_integer(last)) end,
  rep = function(text, count, between) return string.rep(as_text(text), as_integer(count), between) end,
})

function env.string.gsub(text, pattern, replacement, most)
  replacement = as_text(replacement)
  if type(replacement) == 'string' then
    replacement = string.gsub(replacement, '%%(.?)', function(code)
      if not string.find(code, '[%d%%]') then return code end
    end)
  end
  return string.gsub(as_text(text), pattern, replacement, as_integer(most))
end

function env.string.format(pattern, ...)
  local values, at = table.pack(...), 0
  pattern = as_text(pattern)
  for kind in string.gmatch(pattern, '%%[-+ #%d.]*(.)') do
    if kind ~= '%' then
      at = at + 1
      local convert = string.find(kind, '[cdiouxX]') and as_integer or (kind == 's' or kind == 'q') and as_text or as_number
      values[at] = convert(values[at])
    end
  end
  return format(pattern, table.unpack(values, 1, values.n))
end

env.table = assign(assign({}, table), { unpack = env.unpack, getn = rawlen, setn = nothing })

function env.table.insert(list, ...)
  check_table(list, 'insert')
  if select('#', ...) < 2 then return table.insert(list, (...)) end
  local index, value = ...
  index = as_integer(index)
  if index >= 1 and index <= #list then table.insert(list, index, value) else list[index] = value end
end

function env.table.remove(list, index)
  index = as_integer(index) or #list
  if index >= 1 and index <= #list then return table.remove(list, index) end
end

function env.table.concat(list, between, first, last)
  local texts = {}
  for index = first or 1, last or #list do texts[#texts + 1] = as_text(list[index]) or false end
  return table.concat(texts, between)
end

function env.table.maxn(list)
  local most = 0
  for key in next, list do
    if type(key) == 'number' and key > most then most = key end
  end
  return most
end

for name, walk in next, { foreach = env.pairs, foreachi = env.ipairs } do
  env.table[name] = function(source, visit)
    for key, value in walk(source) do
      local result = visit(key, value)
      if result ~= nil then return result end
    end
  end
end

env.math = assign({}, math)
for name in string.gmatch('abs acos asin ceil cos deg exp floor modf rad sin sqrt tan', '%S+') do
  local work = math[name]
  env.math[name] = function(value) return work(stub_keys[value] and 1 or value) end
end
for name in string.gmatch('atan fmod log max min', '%S+') do
  env.math[name] = function(...)
    local values = { ... }
    for index = 1, #values do values[index] = tonumber(as_number(values[index])) end
    return math[name](table.unpack(values))
  end
end
math.randomseed(1)
assign(env.math, {
  atan2 = env.math.atan,
  mod = env.math.fmod,
  randomseed = nothing,
  pow = function(base, power) return base ^ power end,
  log10 = function(value) return math.log(value, 10) end,
  ldexp = function(value, power) return value * 2 ^ power end,
  cosh = function(value) return (math.exp(value) + math.exp(-value)) / 2 end,
  sinh = function(value) return (math.exp(value) - math.exp(-value)) / 2 end,
  tanh = function(value) return 1 - 2 / (math.exp(2 * value) + 1) end,
})

function env.math.frexp(value)
  local power = value == 0 and 0 or math.floor(math.log(math.abs(value), 2)) + 1
  return value / 2 ^ power, power
end

function env.math.random(low, high)
  if not low then return math.random() end
  if not high then low, high = 1, low end
  low, high = as_integer(low), as_integer(high)
  return math.random(math.min(low, high), math.max(low, high))
end

env.bit = new_stub('bit')
for name, operate in next, {
  band = function(a, b) return a & b end,
  bor = function(a, b) return a | b end,
  bxor = function(a, b) return a ~ b end,
  lshift = function(a, b) return a << (b & 31) end,
  rshift = function(a, b) return (a & 0xffffffff) >> (b & 31) end,
  arshift = function(a, b) return a // (1 << (b & 31)) end,
  tobit = false,
} do
  env.bit[name] = function(value, ...)
    value = as_integer(value)
    for _, other in ipairs(operate and { ... } or {}) do value = operate(value, as_integer(other)) end
    return ((value & 0xffffffff) ~ 0x80000000) - 0x80000000
  end
end
function env.bit.bnot(value) return env.bit.bxor(value, -1) end

env.os = { clock = constant(0), time = constant(0), difftime = constant(0), getenv = nothing, setlocale = constant('C') }
env.os.remove, env.os.rename, env.os.tmpname = nothing, nothing, constant('/world/temporary')
function env.os.date(pattern)
  if pattern ~= '*t' and pattern ~= '!*t' then return '1' end
  return { year = 2020, month = 6, day = 15, hour = 12, min = 0, sec = 0, wday = 2, yday = 167, isdst = false }
end

env.package = { config = '/\n;\n?\n!\n-', path = '', cpath = '', loaded = {} }
env.debug = { traceback = function(message) return message or '' end }
function env.debug.getinfo(target)
  return (debug.getinfo(type(target) == 'number' and target + 1 or target, 'Sln'))
end
`;
