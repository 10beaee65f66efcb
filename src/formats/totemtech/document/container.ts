// The fixed parts of an archive, and what its file name says.
import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { hasMagic } from '../../../core/binary/bytes.js';
import { extensionOf, withoutExtension } from '../../../core/files/paths.js';
import type { DgcDocument, Resource } from './types.js';

export const MAGIC = 'TotemTech Data v';
export const KNOWN_VERSION = '1.73';
export const BANNER = `${MAGIC}${KNOWN_VERSION} (c) 1999-2002 Kalisto Entertainment - All right reserved`;
export const BANNER_SIZE = 256;
export const HEADER_SIZE = 2048;
export const CHUNK_UNIT = 2048;
/** The count of records. */
export const CHUNK_HEADER_SIZE = 4;
/** The size, the type, the name and the short name. */
export const RECORD_HEADER_SIZE = 16;

/** An archive with a damaged start still has most of its banner, and its reader says what is wrong. */
export function looksLikeArchive(bytes: Uint8Array): boolean {
  const inPlace = [...BANNER].filter((letter, at) => bytes[at] === letter.charCodeAt(0));
  return hasMagic(bytes, MAGIC) || inPlace.length > BANNER.length * 0.7;
}

/** For GameCube, PS2 and PC. */
export const ARCHIVE_EXTENSIONS = ['.dgc', '.dps', '.dpc'];
export const NAME_TABLE_EXTENSIONS = ['.ngc', '.nps', '.npc'];

export function byteOrderOfPath(path: string): ByteOrder | undefined {
  const platform = ARCHIVE_EXTENSIONS.indexOf(extensionOf(path));
  if (platform < 0) return undefined;
  return platform === 0 ? 'big' : 'little';
}

/** Beside the archive, with an extension in the same letter case. */
export function nameTablePath(archivePath: string, byteOrder: ByteOrder): string {
  const platform = ARCHIVE_EXTENSIONS.indexOf(extensionOf(archivePath));
  const extension = NAME_TABLE_EXTENSIONS[platform] ?? NAME_TABLE_EXTENSIONS[byteOrder === 'big' ? 0 : 1];
  return withoutExtension(archivePath) + (/[A-Z]$/.test(archivePath) ? extension.toUpperCase() : extension);
}

export function versionOf({ banner }: Pick<DgcDocument, 'banner'>): string {
  return /^[\d.]*/.exec(banner.slice(MAGIC.length))?.[0] ?? '';
}

export function resourcesOf({ chunks }: DgcDocument): Resource[] {
  return chunks.flatMap((chunk) => chunk.resources);
}
