/** Lua. Loading scripts and reading files through the host. */
export const FILES: string = String.raw`
local is_out_of_memory, has_failed = false, false
local running, current_file = {}, nil
local hints = { used = {}, tested = {}, defaulted = {} }
local watch_libraries

-- The host's translation has a line for each kind of hint, and then the code.
local function compile(translation, name, globals)
  local at = 1
  for _, kind in ipairs({ 'used', 'tested', 'defaulted' }) do
    local stop = string.find(translation, '\n', at, true)
    for word in string.gmatch(string.sub(translation, at, stop), '%S+') do hints[kind][word] = true end
    at = stop + 1
  end
  local code = string.sub(translation, at)
  local chunk = load(code, name, 't', globals or env)
  if chunk then return chunk end
  -- The translation doubles the length of a chain of joins, which may then be too long for Lua.
  return load(string.gsub(code, '%.%.true%.%.', '..'), name, 't', globals or env)
end

function env.load(source, _, _, globals)
  if type(source) == 'function' then
    local parts = {}
    for part in source do
      if part == '' then break end
      parts[#parts + 1] = part
    end
    source = table.concat(parts)
  end
  return compile(ask('translate', source) or '\n\n\n' .. source, '=(string)', globals)
end
env.loadstring = env.load

function env.loadfile(path)
  path = env.tostring(path)
  local translation = ask('script', path)
  if not translation then return nil, 'cannot open ' .. path end
  return compile(translation, '@' .. path)
end

-- The line that the file being loaded has reached.
local function current_line()
  local source = '@' .. (current_file or '')
  for level = 2, 40 do
    local info = debug.getinfo(level, 'Sl')
    if not info then return nil end
    if info.source == source then return info.currentline end
  end
end

local function finish_file(path, outer, place, is_ok, ...)
  local is_stopped = ticks > last_tick
  running[path], current_file = nil, outer
  if is_stopped then
    stops = stops + 1
    if outer and stops > MOST_STOPS then error((...), 0) end
    last_tick = ticks + TICKS_AFTER_STOP
  end
  watch_libraries()
  if is_ok then return ... end
  local message = type((...)) == 'string' and string.sub((...), 1, 300) or 'it raised an error'
  local is_memory = message == 'not enough memory'
  is_out_of_memory, has_failed = is_out_of_memory or is_memory, true
  send({ failure = message, isLimit = is_stopped or is_memory, file = path, line = place.line })
  return new_stub(), new_stub()
end

-- An error ends only the file that it is in.
function env.dofile(path)
  path = env.tostring(path)
  if string.find(path, '^/absent/') or string.find(path, '^%?') then return new_stub(), new_stub() end
  if running[path] then
    send({ failure = 'it loads itself without end', isLimit = true, file = path })
    return nil
  end
  local outer, place = current_file, {}
  local chunk, problem = env.loadfile(path)
  if not chunk and outer and string.find(problem, '^cannot open') then
    send({ failure = string.sub(problem, 1, 300), file = outer, line = current_line() })
    return new_stub(), new_stub()
  end
  if not chunk then return finish_file(path, outer, place, false, problem) end
  watch_libraries()
  running[path], current_file = true, path
  return finish_file(path, outer, place, xpcall(chunk, function(message)
    place.line = current_line()
    return message
  end))
end

local function open_text(text)
  local file, at = { close = constant(true), flush = constant(true), setvbuf = constant(true) }, 1
  function file.write() return file end
  function file.seek(_, whence, offset)
    at = (whence == 'set' and 1 or whence == 'end' and #text + 1 or at) + (offset or 0)
    return at - 1
  end
  function file.read(_, what)
    local kind = type(what) == 'string' and string.match(what, '%a') or what or 'l'
    if kind ~= 'a' and at > #text then return nil end
    local part, stop
    if type(kind) == 'number' then
      part, stop = string.sub(text, at, at + kind - 1), at + kind
    else
      part, stop = string.match(text, kind == 'a' and '(.*)()' or kind == 'n' and '^%s*(%S*)()' or '([^\n]*)\n?()', at)
    end
    at = stop or at
    if kind == 'n' then return tonumber(part) end
    return part or ''
  end
  function file.lines() return function() return file.read() end end
  return file
end

-- What a script writes is thrown away. A refusal would end the many that insist on saving something.
env.io = { write = nothing, read = nothing, flush = nothing, close = constant(true), stdout = open_text(''), stderr = open_text('') }
function env.io.open(path, mode)
  if string.find(mode or 'r', '[wa]') then return open_text('') end
  path = env.tostring(path)
  local text = ask('text', path)
  if text then return open_text(text) end
  return nil, path .. ': No such file or directory', 2
end
function env.io.lines(path) return assert(env.io.open(path)).lines() end
function env.io.type(file) return type(file) == 'table' and 'file' or nil end
`;
