// A GameCube disc in any of its containers. The layout is that of chapter 13 of Yet Another GameCube Documentation.

import { concatBytes, contentKey, hasMagic, viewOf } from '../../../core/binary/bytes.js';
import { struct, type ValueOf } from '../../../core/binary/layout.js';
import { bytes, fixedText, u8, u32 } from '../../../core/binary/layout-values.js';
import type { Context } from '../../../core/context.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { partOf, type RangedFile, readRange, readStart } from '../../../core/files/ranges.js';
import { decodeText } from '../../../core/text/text.js';
import { DISC } from '../codes.js';
import { checkImageSize, damaged, readHeader } from './blocks.js';
import { readFileTable } from './file-table.js';
import { containerOf, isGameCube, isWia, isWii } from './sniff.js';

export const BOOT = struct({
  id: fixedText(6),
  discNumber: u8,
  revision: u8,
  unknown8: bytes(0x18),
  title: bytes(0x1e0),
  /** NKit keeps its header here, in the unused end of the title. */
  nkit: bytes(0x1c),
  unknown21c: bytes(0x204),
  programOffset: u32,
  tableOffset: u32,
  tableSize: u32,
  /** The largest among the game's discs. */
  mostTableSize: u32,
  tableAddress: u32,
  unknown434: bytes(12),
});
export type Boot = ValueOf<typeof BOOT>;

export const BI2_SIZE = 0x2000;
export const APPLOADER_OFFSET = BOOT.size + BI2_SIZE;
/** The bytes after the file table, in which a disc that relicmesh packed says so. */
export const STAMP_SIZE = 64;
/** The console's memory, which the file table is loaded into. */
const LARGEST_TABLE = 24 * 2 ** 20;
const PROGRAM_SECTIONS = 18;
const PROGRAM_HEADER_SIZE = 0x100;
const ISO_9660_OFFSET = 0x8000;

export interface Disc {
  image: RangedFile;
  boot: Boot;
  table: Uint8Array;
  /** By their paths. */
  files: Map<string, RangedFile>;
}

async function openImage(file: RangedFile, context: Context): Promise<RangedFile> {
  const start = await readStart(file, 0x20);
  if (isWia(start)) throw new RelicmeshError(DISC.UNSUPPORTED, 'It is a WIA image.');
  switch (containerOf(start)) {
    case 'rvz':
      return (await import('./rvz.js')).openRvz(file, context);
    case 'gcz':
      return (await import('./gcz.js')).openGcz(file, context);
    case 'ciso':
      return (await import('./ciso.js')).openCiso(file, context);
    default:
      return file;
  }
}

async function refuseOtherSystems(image: RangedFile): Promise<void> {
  const start = await readStart(image, 0x20);
  if (isGameCube(start)) return;
  if (isWii(start)) throw new RelicmeshError(DISC.NOT_GAMECUBE, 'It is a Wii disc.');
  const volume = (await readStart(image, ISO_9660_OFFSET + 0x20)).subarray(ISO_9660_OFFSET);
  const kind = hasMagic(volume, 'PLAYSTATION', 8)
    ? 'a PlayStation 2 (PS2) or PlayStation disc'
    : hasMagic(volume, 'PSP GAME', 8)
      ? 'a PSP disc'
      : hasMagic(volume, 'CD001', 1) && 'a CD or DVD for a computer (ISO 9660)';
  throw new RelicmeshError(DISC.NOT_GAMECUBE, kind ? `It is ${kind}.` : 'It lacks the header of a GameCube disc.');
}

/** Reads the headers and the file table, and none of the files. */
export async function openDisc(file: RangedFile, context: Context): Promise<Disc> {
  const image = await openImage(file, context);
  await refuseOtherSystems(image);
  checkImageSize(image.size);
  const boot = await readHeader(image, BOOT, 'big', context);
  if (boot.tableSize > LARGEST_TABLE)
    throw damaged(`The header gives a file table of ${plural(boot.tableSize, 'byte')}.`);
  context.budget.spend(boot.tableSize, 'The file table');
  const table = await readRange(image, boot.tableOffset, boot.tableSize, 'The file table');
  const files: Disc['files'] = new Map();
  let total = 0;
  for (const { path, extent } of readFileTable(table, context)) {
    if (!extent) continue;
    total += extent.size;
    // The game finds the first.
    if (files.has(path)) context.report.add(DISC.FILE_SKIPPED, `${quote(path)} occurs twice.`);
    else files.set(path, partOf(image, extent.offset, extent.size, `The file ${quote(path)}`));
  }
  // Some discs let a few files share their bytes.
  if (total > 2 * image.size) throw damaged(`The files take ${plural(total, 'byte')}, far more than the disc has.`);
  return { image, boot, table, files };
}

export function titleOf({ id, title }: Boot): string {
  const text = title.subarray(0, title.includes(0) ? title.indexOf(0) : undefined);
  return decodeText(text, id[3] === 'J' ? 'shift-jis' : 'windows-1252');
}

/** The parts that are not in the file table, by the names that Dolphin gives them. */
export async function systemFilesOf({ image, boot }: Disc): Promise<Map<string, RangedFile>> {
  const loader = viewOf(await readRange(image, APPLOADER_OFFSET, 0x20, 'The apploader'));
  const program = viewOf(await readRange(image, boot.programOffset, PROGRAM_HEADER_SIZE, 'The program'));
  const ends = Array.from({ length: PROGRAM_SECTIONS }, (_, i) => {
    const size = program.getUint32(0x90 + 4 * i);
    return size && program.getUint32(4 * i) + size;
  });
  const parts: [string, number, number][] = [
    ['boot.bin', 0, BOOT.size],
    ['bi2.bin', BOOT.size, BI2_SIZE],
    ['apploader.img', APPLOADER_OFFSET, 0x20 + loader.getUint32(0x14) + loader.getUint32(0x18)],
    ['main.dol', boot.programOffset, Math.max(PROGRAM_HEADER_SIZE, ...ends)],
    ['fst.bin', boot.tableOffset, boot.tableSize],
  ];
  return new Map(parts.map(([name, offset, size]) => [name, partOf(image, offset, size, `The part ${quote(name)}`)]));
}

export function stampOf({ image, boot }: Disc): Promise<Uint8Array> {
  const offset = boot.tableOffset + boot.tableSize;
  return readRange(image, offset, Math.min(STAMP_SIZE, image.size - offset), 'The end of the file table');
}

/** The same for a disc in every container, and another for each disc that is packed from it. */
export async function fingerprintOf(disc: Disc): Promise<string> {
  return contentKey(concatBytes([await readStart(disc.image, BOOT.size), disc.table, await stampOf(disc)]));
}
