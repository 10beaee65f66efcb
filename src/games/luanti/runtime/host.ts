/** Lua. Messages and questions to the host, and the limit on steps. The host's side is in ../questions.ts. */
export const HOST: string = String.raw`
-- Steps are counted in ticks. A file that is stopped leaves the file that loaded it TICKS_AFTER_STOP, up to MOST_STOPS times.
local STEPS_PER_TICK, BYTES_PER_TICK = 10000, 4000
local TICKS_PER_MOD, TICKS_PER_GAME, TICKS_AFTER_STOP, MOST_STOPS = 2000, 10000, 200, 3
local MOST_DEPTH, MOST_VALUES = 6, 5000
local ticks, last_tick, stops = 0, math.huge, 0

local function to_json(root)
  local values_left = MOST_VALUES
  local function encode(value, depth)
    local kind = type(value)
    values_left = values_left - 1
    if kind == 'string' then
      return '"' .. string.gsub(value, '[%c"\\]', function(code) return format('\\u%04x', string.byte(code)) end) .. '"'
    end
    if kind == 'boolean' then return tostring(value) end
    if kind == 'number' and value - value == 0 then return format('%.14g', value) end
    if kind ~= 'table' or is_stub(value) or depth > MOST_DEPTH or values_left < 0 then return 'null' end
    local parts = {}
    if rawget(value, 1) ~= nil then
      for index = 1, math.min(rawlen(value), MOST_VALUES) do parts[index] = encode(rawget(value, index), depth + 1) end
      return '[' .. table.concat(parts, ',') .. ']'
    end
    for key, field in sorted_pairs(value) do
      if type(key) == 'string' then parts[#parts + 1] = encode(key) .. ':' .. encode(field, depth + 1) end
    end
    return '{' .. table.concat(parts, ',') .. '}'
  end
  return encode(root, 0)
end

local function send(message) tell(to_json(message)) end

local function tick()
  ticks = ticks + 1
  if ticks > last_tick then error('it ran for too many steps', 0) end
end
debug.sethook(tick, '', STEPS_PER_TICK)

-- The host's work on a question counts as steps too.
local is_asking = false
local function ask(verb, subject)
  if not coroutine.isyieldable() then return nil end
  tick()
  is_asking = true
  local answer = coroutine.yield(verb .. ' ' .. subject)
  is_asking = false
  ticks = ticks + (#subject + #(answer or '')) // BYTES_PER_TICK
  return answer
end

-- A script cannot catch the error that stops it.
local function unless_stopped(is_ok, ...)
  if not is_ok and ticks > last_tick then error((...), 0) end
  return is_ok, ...
end
function env.pcall(...) return unless_stopped(pcall(...)) end
function env.xpcall(work, handle, ...)
  return (function(is_ok, ...)
    if is_ok then return true, ... end
    return false, handle((...))
  end)(env.pcall(work, ...))
end

env.coroutine = assign({}, coroutine)
function env.coroutine.create(work)
  local thread = coroutine.create(work)
  debug.sethook(thread, tick, '', STEPS_PER_TICK)
  return thread
end
local function pass_questions(thread, is_ok, ...)
  if is_ok and is_asking then return pass_questions(thread, coroutine.resume(thread, coroutine.yield(...))) end
  return unless_stopped(is_ok, ...)
end
function env.coroutine.resume(thread, ...) return pass_questions(thread, coroutine.resume(thread, ...)) end
function env.coroutine.wrap(work)
  local thread = env.coroutine.create(work)
  return function(...) return select(2, assert(env.coroutine.resume(thread, ...))) end
end
local main_thread = coroutine.running()
function env.coroutine.yield(...)
  if coroutine.running() == main_thread then error('attempt to yield from outside a coroutine', 2) end
  return coroutine.yield(...)
end
`;
