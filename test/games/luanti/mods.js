// A small Luanti game of our own.
import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';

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
  textures = { { farm.image("cow"), "blank.png" }, { "farm_cow.png^(farm_spots.png^[colorize:lime)" } },
  animation = { speed_normal = 20, speed_walk = 5, walk_start = 0, walk_end = 4 / 2, note = [[long]] .. "\\-\\x41" },
}
mobs:register_mob("farm:cow", table.copy(cow))
`,
  'wild/depends.txt': 'farm\ncreatura?\n',
  'wild/init.lua': `for i = 1, 2 do
  core.register_node("wild:statue_" .. i, { drawtype = "mesh", mesh = "cow.b3d", tiles = { { name = farm.image("spots") } } })
end
`,
};

const png = (...data) => new Uint8Array(PNG.sync.write({ width: 2, height: 1, data: Buffer.from(data) }));

/** The cow is red, and its blue spots, which the script makes green, cover half of it. */
export const LUANTI_FILES = {
  ...Object.fromEntries(Object.entries(SCRIPTS).map(([path, text]) => [path, new TextEncoder().encode(text)])),
  'farm/models/cow.b3d': new Uint8Array(readFileSync(new URL('../../../examples/b3d/jellyfish.b3d', import.meta.url))),
  'farm/textures/farm_cow.png': png(255, 0, 0, 255, 255, 0, 0, 255),
  'wild/textures/farm_spots.png': png(0, 0, 255, 255, 0, 0, 0, 0),
};

/** For the fuzzer. */
export function luantiSamples() {
  const files = new Map(Object.entries(LUANTI_FILES).map(([path, bytes]) => [`game/${path}`, bytes]));
  return Object.keys(SCRIPTS).map((path) => ({
    kind: 'game-data',
    input: 'game',
    isGame: true,
    target: `game/${path}`,
    files,
  }));
}
