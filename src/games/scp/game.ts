// SCP: Containment Breach, whose rooms name props that the game loads with Blitz3D.

import type { Game } from '../game.js';
import { RMESH_OPTIONS } from './options.js';

export const SCP_GAME = {
  adapts: [
    {
      formats: ['rmesh'],
      options: RMESH_OPTIONS,
      adapt: async (codec) => (await import('./props.js')).withProps(codec),
    },
  ],
  data: {
    engine: 'SCP: Containment Breach',
    isScript: (name) => name.endsWith('.rmesh'),
    load: async () => (await import('./rooms.js')).readRooms,
  },
  folderHas: ['gfx'],
} as const satisfies Game;
