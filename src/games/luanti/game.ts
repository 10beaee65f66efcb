// Luanti (Minetest), whose mods give models their textures and clips in Lua.

import type { Game } from '../game.js';

export const LUANTI_GAME = {
  data: {
    engine: 'Luanti',
    isScript: (fileName) => fileName === 'init.lua',
    load: async () => (await import('./looks.js')).readLooks,
  },
  folderHas: ['init.lua'],
} as const satisfies Game;
