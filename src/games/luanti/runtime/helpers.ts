/** Lua. What Luanti adds to the standard library, as its lua_api.md describes it. */
export const HELPERS: string = `
local function deep_copy(value, copies)
  if type(value) ~= 'table' or is_stub(value) then return value end
  if copies[value] then return copies[value] end
  local copy = {}
  copies[value] = copy
  for key, field in next, value do copy[key] = type(field) == 'table' and deep_copy(field, copies) or field end
  return copy
end

function env.table.copy(source) return deep_copy(source, {}) end
function env.table.copy_with_metatables(source) return setmetatable(deep_copy(source, {}), env.getmetatable(source)) end
function env.table.insert_all(list, more) return table.move(more, 1, #more, #list + 1, list) end
env.table.shuffle = nothing

function env.table.keyof(source, wanted)
  for key, value in sorted_pairs(source) do
    if value == wanted then return key end
  end
  return nil
end

function env.table.indexof(list, wanted)
  for index, value in env.ipairs(list) do
    if value == wanted then return index end
  end
  return -1
end

function env.table.key_value_swap(source)
  local swapped = {}
  for key, value in sorted_pairs(source) do swapped[value] = key end
  return swapped
end

function env.string.trim(text) return string.match(as_text(text), '^%s*(.*%S)') or '' end

function env.string.split(text, separator, keeps_empty, most, is_pattern)
  text, most = as_text(text), most or -1
  local parts, at = {}, 1
  repeat
    local first, last
    if #parts ~= most then first, last = string.find(text, separator or ',', at, not is_pattern) end
    local part = string.sub(text, at, first and first - 1)
    if keeps_empty or part ~= '' then parts[#parts + 1] = part end
    at = last and last + 1
  until not first
  return parts
end

function env.math.hypot(x, y) return math.sqrt(x * x + y * y) end
function env.math.round(value) return value < 0 and math.ceil(value - 0.5) or math.floor(value + 0.5) end
function env.math.sign(value, tolerance)
  return value > (tolerance or 0) and 1 or value < -(tolerance or 0) and -1 or 0
end
function env.math.factorial(count)
  local product = 1.0
  for factor = 2, count do product = product * factor end
  return product
end

env.dump, env.dump2, env.DIR_DELIM, env.INIT = env.tostring, env.tostring, '/', 'game'

local vector, Vector = new_stub('vector'), {}
local AXES = { 'x', 'y', 'z' }
env.vector, vector.metatable = vector, Vector

function vector.new(x, y, z)
  if type(x) == 'table' and not y then x, y, z = x.x, x.y, x.z end
  return setmetatable({ x = x or 0, y = y or 0, z = z or 0 }, Vector)
end
vector.copy, vector.zero = vector.new, vector.new

function vector.apply(a, change) return vector.new(change(a.x), change(a.y), change(a.z)) end
function vector.round(a) return vector.apply(a, env.math.round) end
function vector.floor(a) return vector.apply(a, env.math.floor) end
function vector.offset(a, x, y, z) return vector.new(a.x + x, a.y + y, a.z + z) end
function vector.equals(a, b) return a.x == b.x and a.y == b.y and a.z == b.z end
function vector.length(a) return math.sqrt(a.x * a.x + a.y * a.y + a.z * a.z) end
function vector.normalize(a) return vector.divide(a, math.max(vector.length(a), 1e-300)) end
function vector.distance(a, b) return vector.length(vector.subtract(a, b)) end
for name, event in next, { add = '__add', subtract = '__sub', multiply = '__mul', divide = '__div' } do
  local function combine(a, b)
    local result = vector.new()
    for _, axis in ipairs(AXES) do
      result[axis] = Stub[event](type(a) == 'table' and a[axis] or a, type(b) == 'table' and b[axis] or b)
    end
    return result
  end
  vector[name], Vector[event] = combine, combine
end
Vector.__eq = vector.equals
function Vector.__unm(a) return a * -1 end
function Vector.__index(a, key)
  if AXES[key] then return rawget(a, AXES[key]) end
  return vector[key]
end

-- Every setting has the default that the script gives it.
local function new_settings()
  local values = {}
  local function set(_, name, value) values[name] = env.tostring(value) end
  return new_stub('settings', {
    set = set,
    set_bool = set,
    get = function(_, name) return values[name] end,
    get_bool = function(_, name, usual)
      if values[name] then return values[name] == 'true' end
      return usual
    end,
    get_np_group = nothing,
    get_pos = nothing,
    has = constant(false),
    get_names = function() return {} end,
    to_table = function() return {} end,
  })
end
env.Settings = new_settings

local function new_storage()
  return new_stub('storage', {
    get = nothing,
    contains = constant(false),
    get_string = constant(''),
    get_int = constant(0),
    get_float = constant(0),
    get_keys = function() return {} end,
    to_table = function() return { fields = {} } end,
  })
end

function env.PseudoRandom()
  return new_stub('random', { next = function(_, low, high) return env.math.random(low or 0, high or 32767) end })
end
env.PcgRandom = env.PseudoRandom

function env.ItemStack(item)
  if is_stub(item) then return item end
  local name = type(item) == 'table' and item.name or type(item) == 'string' and string.match(item, '%S+') or ''
  return new_stub('stack', {
    get_name = constant(name),
    to_string = constant(name),
    get_count = constant(1),
    is_empty = constant(name == ''),
  })
end
`;
