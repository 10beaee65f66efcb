// Telling disc images by their first bytes. Every command loads this.
import { hasMagic } from '../../../core/binary/bytes.js';

export type Container = 'iso' | 'ciso' | 'gcz' | 'rvz';

export const isGameCube = (start: Uint8Array): boolean => hasMagic(start, '\xc2\x33\x9f\x3d', 0x1c);
export const isWii = (start: Uint8Array): boolean =>
  hasMagic(start, '\x5d\x1c\x9e\xa3', 0x18) || hasMagic(start, 'WBFS');
export const isWia = (start: Uint8Array): boolean => hasMagic(start, 'WIA\x01');

/** Wii discs and WIA count too, so that the reader can refuse them by name. */
export function containerOf(start: Uint8Array): Container | undefined {
  if (hasMagic(start, 'RVZ\x01') || isWia(start)) return 'rvz';
  if (hasMagic(start, 'CISO')) return 'ciso';
  if (hasMagic(start, '\x01\xc0\x0b\xb1')) return 'gcz';
  return isGameCube(start) || isWii(start) ? 'iso' : undefined;
}
