// A small Luanti game of our own, as the texts of its scripts.

export const SCRIPTS = {
  'farm/mod.conf': 'name = farm\ndepends = mobs, default\noptional_depends = intllib\n',
  'farm/init.lua': `-- Loads the animals.
farm = farm or {}
local path = minetest.get_modpath(minetest.get_current_modname())
function farm.image(name) return ("farm_%s.png"):format(name) end
dofile(path .. DIR_DELIM .. "cow.lua")
`,
  'farm/cow.lua': `local cow = {
  visual = "mesh", mesh = "cow.b3d", visual_size = { x = 2, y = 3 }, rotate = 90, --[==[ a long comment ]==]
  textures = { { farm.image("cow"), "blank.png" }, { "farm_cow.png^(farm_spots.png^[colorize:red)" } },
  animation = { speed_normal = 20, walk_start = 0, walk_end = 4 / 2, note = [[long]] .. "\\-\\x41" },
}
mobs:register_mob("farm:cow", table.copy(cow))
`,
  'wild/depends.txt': 'farm\ncreatura?\n',
  'wild/init.lua': `for i = 1, 2 do
  core.register_node("wild:statue_" .. i, { drawtype = "mesh", mesh = "cow.b3d", tiles = { { name = farm.image("spots") } } })
end
`,
};
