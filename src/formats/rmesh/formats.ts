import { hasMagic } from '../../core/binary/bytes.js';
import type { Format, ModelCodec } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';

export const RMESH_FORMATS = [
  {
    id: 'rmesh',
    title: 'SCP: Containment Breach room',
    kind: 'model',
    extensions: ['.rmesh'],
    options: { textEncoding: SHARED_OPTIONS.textEncoding },
    sniff: (bytes) => hasMagic(bytes, '\0\0\0RoomMesh', 1),
    load: async (): Promise<ModelCodec> => (await import('./codec.js')).rmeshCodec,
  },
] as const satisfies Format[];
