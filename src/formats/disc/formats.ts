import type { ArchiveCodec, Format } from '../format.js';
import { SHARED_OPTIONS } from '../options.js';
import { type Container, containerOf } from './document/sniff.js';

const OPTIONS = { select: SHARED_OPTIONS.select };

const DISC = {
  kind: 'archive' as const,
  holdsAnything: true,
  holdsGame: true,
  load: async (): Promise<ArchiveCodec> => (await import('./codec.js')).discCodec,
};

function readAs(
  container: Container,
): typeof DISC & Pick<Format, 'sniff' | 'sniffLarge'> & { options: typeof OPTIONS } {
  const sniff = (bytes: Uint8Array): boolean => containerOf(bytes) === container;
  return { ...DISC, options: OPTIONS, sniff, sniffLarge: sniff };
}

export const DISC_FORMATS = [
  { id: 'iso', title: 'GameCube disc (ISO)', extensions: ['.iso', '.gcm'], sharesExtension: true, ...readAs('iso') },
  { id: 'ciso', title: 'GameCube disc (CISO)', extensions: ['.ciso'], ...readAs('ciso') },
  { id: 'gcz', title: 'GameCube disc (GCZ)', extensions: ['.gcz'], ...readAs('gcz') },
  { id: 'rvz', title: 'GameCube disc (RVZ)', extensions: ['.rvz'], ...readAs('rvz') },
  // A patch is a folder, and is only written.
  { id: 'riivolution', title: 'Riivolution patch', extensions: [], sniff: (): boolean => false, ...DISC },
] as const satisfies Format[];
