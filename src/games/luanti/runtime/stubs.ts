/** Lua. A stub stands for a part of the engine or of an absent mod: it can be called, indexed, joined and counted with. */
export const STUBS: string = `
local env = {} -- The globals of the mods.
local Stub = {}
local stub_keys = setmetatable({}, { __mode = 'k' })
local stub_fields = setmetatable({}, { __mode = 'k' })
local on_stub_call

local function new_stub(key, fields)
  local stub = setmetatable(fields or {}, Stub)
  stub_keys[stub] = key or ''
  return stub
end

local function is_stub(value) return stub_keys[value] ~= nil end

local function as_number(value)
  if is_stub(value) then return 1 end
  return value
end

-- The fields are kept apart, so that a loop over a stub finds none.
function Stub.__index(stub, key)
  if key == nil or key ~= key then return nil end
  local fields = stub_fields[stub] or {}
  stub_fields[stub] = fields
  fields[key] = fields[key] or new_stub(key)
  return fields[key]
end

function Stub.__call(stub, ...)
  local first, second = ...
  -- That is how a for loop calls the result of a stub.
  if select('#', ...) == 2 and second == nil and (first == nil or stub_keys[stub] == '' and stub_keys[first] == '') then
    return nil
  end
  on_stub_call(stub_keys[stub], ...)
  return new_stub(), new_stub()
end

function Stub.__tostring() return '?' end
function Stub.__lt() return false end
function Stub.__le() return false end
function Stub.__unm() return -1 end
for name, operate in next, {
  __add = function(a, b) return a + b end,
  __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end,
  __div = function(a, b) return a / b end,
  __mod = function(a, b) return a % b end,
  __pow = function(a, b) return a ^ b end,
} do
  Stub[name] = function(a, b) return operate(as_number(a), as_number(b)) end
end

local function nothing() return nil end
local function constant(value) return function() return value end end

local function assign(target, source)
  for key, value in next, source do target[key] = value end
  return target
end
`;
