/** Lua. The engine's table, the recording of definitions that have a mesh, and the loop over the mods. */
export const ENGINE: string = String.raw`
local current_mod
local mod_paths, required = {}, {}
local core = new_stub('core')
env.core, env.minetest = core, core

local function to_record(kind, name, definition)
  local initial, fields = definition.initial_properties, {}
  if type(initial) ~= 'table' or is_stub(initial) then initial = {} end
  if kind == 'player' then initial = { mesh = name } end
  if type(initial.mesh or definition.mesh) ~= 'string' and type(definition.meshes) ~= 'table' then return nil end
  for _, key in ipairs(FIELDS) do
    local value = initial[key]
    -- A mob's own list of looks wins over the textures that it starts with.
    if value == nil or kind == 'mob' and key == 'textures' and definition[key] then value = definition[key] end
    fields[key] = value
  end
  return { kind = kind, name = name, fields = fields, file = current_file, line = current_line() }
end

local function record(kind, name, definition)
  if type(definition) ~= 'table' or is_stub(definition) then return end
  local found = to_record(kind, string.match(type(name) == 'string' and name or '', '^:*(.*)'), definition)
  if found then send(found) end
end

-- A library is called as "library.register(name, definition)" or with a colon.
local function record_call(kind, ...)
  local name
  for index = 1, select('#', ...) do
    local value = select(index, ...)
    if type(value) == 'string' then
      name = name or value
    elseif type(value) == 'table' and not is_stub(value) and (name or rawget(value, 'mesh')) then
      return record(kind or rawget(value, 'tiles') and 'node' or 'entity', name or rawget(value, 'name'), value)
    end
  end
end

local KINDS = { register_mob = 'mob', register_model = 'player', player_register_model = 'player' }
local function kind_of(library, key)
  return key == 'register_mob' and library == rawget(env, 'creatura') and 'creature' or KINDS[key]
end

function on_stub_call(key, ...)
  if type(key) == 'string' and string.find(key, 'register', 1, true) then record_call(KINDS[key], ...) end
end

-- A library that is among the mods runs as it is, and the definitions that it is given are recorded too.
local LIBRARIES = { 'mobs', 'mcl_mobs', 'creatura', 'player_api', 'mcl_player', 'default' }
local watchers = {}
function watch_libraries()
  for _, name in ipairs(LIBRARIES) do
    local library = rawget(env, name)
    for key in next, type(library) == 'table' and KINDS or {} do
      local register = rawget(library, key) or is_stub(library) and nothing
      if type(register) == 'function' and not watchers[register] then
        local function watcher(...)
          record_call(kind_of(library, key), ...)
          return register(...)
        end
        watchers[watcher] = true
        rawset(library, key, watcher)
      end
    end
  end
end

-- The items of a mod that is needed but absent are taken to exist.
local ABSENT_ITEMS = { __index = function(_, name)
  local mod = type(name) == 'string' and string.match(name, '^([%w_]+):')
  if mod and required[mod] then return new_stub(name, { name = name, description = name, groups = {}, tiles = { '?' } }) end
end }
for name in string.gmatch('items nodes craftitems tools', '%S+') do
  core['registered_' .. name] = setmetatable({}, ABSENT_ITEMS)
end
for name in string.gmatch('entities aliases abms lbms ores biomes decorations chatcommands privileges', '%S+') do
  core['registered_' .. name] = {}
end

local function register_item(list, name, definition)
  name = string.match(env.tostring(name), '^:?(.*)')
  definition.name, definition.mod_origin = name, current_mod.name
  definition.groups, definition.description = definition.groups or {}, definition.description or ''
  core.registered_items[name], list[name] = definition, definition
  if list == core.registered_nodes then record('node', name, definition) end
end
for kind in string.gmatch('node craftitem tool', '%S+') do
  core['register_' .. kind] = function(name, definition) register_item(core['registered_' .. kind .. 's'], name, definition) end
end
function core.register_item(name, definition)
  register_item(definition.type == 'node' and core.registered_nodes or core.registered_items, name, definition)
end

function core.override_item(name, changes)
  local definition = rawget(core.registered_items, name)
  if not definition then return end
  assign(definition, changes)
  if rawget(core.registered_nodes, name) and (changes.mesh or changes.tiles) then record('node', name, definition) end
end

function core.register_entity(name, definition)
  name = string.match(env.tostring(name), '^:?(.*)')
  definition.name, core.registered_entities[name] = name, definition
  record('entity', name, definition)
end

function core.register_chatcommand(name, definition) core.registered_chatcommands[name] = definition end

function core.get_item_group(name, group)
  local definition = rawget(core.registered_items, name)
  return definition and definition.groups and definition.groups[group] or 0
end

function core.get_modpath(name)
  if name == current_mod.name then return current_mod.path end
  return mod_paths[name] or required[name] and '/absent/' .. name or nil
end

function core.get_modnames()
  local names = {}
  for name in sorted_pairs(mod_paths) do names[#names + 1] = name end
  return names
end

function core.get_dir_list(path, wants_folders)
  local names = {}
  for name, slash in string.gmatch(ask('list', env.tostring(path)) or '', '([^\n/]+)(/?)') do
    if wants_folders == nil or wants_folders == (slash == '/') then names[#names + 1] = name end
  end
  return names
end

local function translate(text, ...)
  local values = { ... }
  return (string.gsub(env.tostring(text), '@(%d)', function(index) return env.tostring(values[tonumber(index)]) end))
end

function core.deserialize(text)
  local chunk = type(text) == 'string' and env.load(text, nil, nil, {})
  local is_ok, value = env.pcall(chunk or nothing)
  if is_ok then return value end
  return nil
end

function core.parse_json(text)
  return core.deserialize(type(text) == 'string' and ask('json', text))
end

local MAPGEN = { mg_name = 'v7', seed = '0', water_level = '1', chunksize = '5', mapgen_limit = '31007' }
local function last_text(...) return env.tostring((select(-1, nil, ...))) end
assign(core, {
  get_current_modname = function() return current_mod.name end,
  global_exists = function(name) return rawget(env, name) ~= nil end,
  get_translator = function() return translate, translate end,
  translate = function(_, ...) return translate(...) end,
  colorize = last_text,
  formspec_escape = last_text,
  get_translated_string = last_text,
  is_yes = function(value) return value == true or value == 'true' or value == 'yes' or (tonumber(value) or 0) ~= 0 end,
  settings = new_settings(),
  get_mod_storage = new_storage,
  get_worldpath = constant('/world'),
  get_version = function() return { project = 'Luanti', string = '5.10.0', proto_min = 37, proto_max = 46 } end,
  get_mapgen_setting = function(name) return MAPGEN[name] end,
  get_mapgen_params = function() return { mgname = 'v7', seed = 0, water_level = 1, chunksize = 5, flags = '' } end,
  serialize = constant('return nil'),
  get_color_escape_sequence = constant(''),
  inventorycube = constant('[inventorycube'),
  is_singleplayer = constant(true),
  is_creative_enabled = constant(false),
  get_us_time = constant(0),
  get_content_id = constant(0),
  hash_node_position = constant(0),
  LIGHT_MAX = 14,
  MAP_BLOCKSIZE = 16,
  PLAYER_MAX_HP_DEFAULT = 20,
  PLAYER_MAX_BREATH_DEFAULT = 10,
  after = function() return new_stub() end,
})
for name in string.gmatch([[setting_get setting_getbool setting_get_pos get_mapgen_setting_noiseparams
  request_insecure_environment request_http_api get_player_by_name string_to_pos log debug]], '%S+') do
  core[name] = nothing
end

-- An undefined global is a stub, unless it is a mod's own or a script only asks whether it is there.
local unknown, NEVER = new_stub(), { intllib = true, jit = true, require = true }
setmetatable(env, { __index = function(_, name)
  if NEVER[name] or mod_paths[name] or hints.defaulted[name] or hints.tested[name] and not hints.used[name] then return nil end
  return unknown[name]
end })

for _, mod in ipairs(MODS) do mod_paths[mod.name] = mod_paths[mod.name] or mod.path end
for _, name in ipairs(ABSENT) do
  required[name] = true
  if not NEVER[name] and rawget(env, name) == nil then env[name] = new_stub(name) end
end
required.intllib = nil
if is_stub(rawget(env, 'mobs')) then assign(env.mobs, { mod = 'redo', version = '20240101', intllib = translate }) end

local run_file = env.dofile
for index, mod in ipairs(MODS) do
  current_mod, mod_paths[mod.name] = mod, mod.path
  send({ starts = index - 1 })
  if ticks > TICKS_PER_GAME then
    send({ failure = 'the mods before it ran for too many steps, so it and the rest are left out', isLimit = true })
    break
  end
  last_tick, stops, has_failed = ticks + TICKS_PER_MOD, 0, mod.isSkipped
  if not mod.isSkipped then pcall(run_file, mod.path .. '/init.lua') end
  last_tick, current_file = math.huge, nil
  if is_out_of_memory then
    collectgarbage()
    if collectgarbage('count') > 32 * 1024 then error('not enough memory', 0) end
    is_out_of_memory = false
  end
  -- The mods that build on one that failed get stubs for what it did not define.
  local library = rawget(env, mod.name)
  if has_failed and (library == nil or type(library) == 'table' and not getmetatable(library)) then
    rawset(env, mod.name, new_stub(mod.name, library))
  end
end
`;
