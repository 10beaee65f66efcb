// Telling this family's files by their content. GMA, GML, TPL and .lz have no signature.
import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { hasMagic, viewOf } from '../../../core/binary/bytes.js';
import type { GmaDocument } from './types.js';

export type GmaForm = Pick<GmaDocument, 'container' | 'byteOrder'>;

export const ARC_MAGIC = '\x55\xaa\x38\x2d';
export const XTPL_MAGIC = 'XTPL';
export const LZ_HEADER_SIZE = 8;
/** Eight matches of 18 bytes take 17. */
export const LZ_BEST_RATIO = 9;

const MAGICS = { big: 'GCMF', little: 'FMCG' } as const;
const TABLES = { gma: { start: 8, step: 8 }, gml: { start: 0x20, step: 16 } } as const;

/** Whether the entry table fits, and its first model is where it says. With no model at all, the sizes must agree. */
function hasTable(bytes: Uint8Array, container: 'gma' | 'gml', order: ByteOrder): boolean {
  const { start, step } = TABLES[container];
  if (bytes.length < start) return false;
  const view = viewOf(bytes);
  const word = (at: number): number => view.getUint32(at, order === 'little');
  const tableEnd = start + step * word(0);
  const next = word(4);
  if (tableEnd > next || tableEnd > bytes.length) return false;
  for (let at = start; at < tableEnd; at += step) {
    if (word(at) !== 0xffffffff) return hasMagic(bytes, MAGICS[order], word(at) + (container === 'gma' ? next : 0));
  }
  return container === 'gma'
    ? next === bytes.length && next - tableEnd <= 64
    : next === tableEnd && bytes.length - next <= 64;
}

export function gmaFormOf(bytes: Uint8Array): GmaForm | undefined {
  for (const byteOrder of ['big', 'little'] as const) {
    if (hasMagic(bytes, MAGICS[byteOrder])) return { container: 'gcmf', byteOrder };
    const container = (['gma', 'gml'] as const).find((candidate) => hasTable(bytes, candidate, byteOrder));
    if (container) return { container, byteOrder };
  }
  return undefined;
}

/** Each entry of a TPL ends in the bytes 12 34. */
export function hasTplMark(bytes: Uint8Array, entry = 0): boolean {
  return hasMagic(bytes, '\x12\x34', 18 + 16 * entry);
}

export function looksLikeTpl(bytes: Uint8Array): boolean {
  if (hasMagic(bytes, XTPL_MAGIC)) return true;
  return hasTplMark(bytes) && hasTplMark(bytes, viewOf(bytes).getUint32(0) - 1);
}

export function looksLikeLz(bytes: Uint8Array): boolean {
  if (bytes.length <= LZ_HEADER_SIZE) return false;
  const stated = viewOf(bytes).getUint32(0, true);
  const unpacked = viewOf(bytes).getUint32(4, true);
  const packed = bytes.length - LZ_HEADER_SIZE;
  return (stated === bytes.length || stated === packed) && unpacked <= packed * LZ_BEST_RATIO && unpacked * 2 >= packed;
}
