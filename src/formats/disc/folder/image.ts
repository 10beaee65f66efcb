// From a folder to a plain image.

import { concatBytes, hasMagic } from '../../../core/binary/bytes.js';
import { RecordWriter } from '../../../core/binary/records.js';
import { CORE } from '../../../core/codes.js';
import { createContext } from '../../../core/context.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { describePath, type OutputFile, openRanges, streamedFile } from '../../../core/files/file-source.js';
import { extensionOf } from '../../../core/files/paths.js';
import { PIECE_SIZE, piecesOf, type RangedFile, rangesOfBytes, readStart } from '../../../core/files/ranges.js';
import { attempt } from '../../../core/recover.js';
import { encodeText } from '../../../core/text/text.js';
import type { Job } from '../../format.js';
import { DISC } from '../codes.js';
import { readHeader } from '../document/blocks.js';
import {
  APPLOADER_OFFSET,
  BI2_SIZE,
  BOOT,
  type Boot,
  fingerprintOf,
  openDisc,
  STAMP_SIZE,
  stampOf,
} from '../document/disc.js';
import { writeFileTable } from '../document/file-table.js';
import { isGameCube } from '../document/sniff.js';
import type { GameFolder } from './game-folder.js';
import { type Part, place } from './placement.js';
import { SYSTEM, SYSTEM_PARTS } from './records.js';
import { entriesOf } from './tree.js';

const STAMP = 'Packed by relicmesh';

type Placed = [offset: number, name: string, file: RangedFile];

/** The source is known by its content, so it is safe under any name. Another file is replaced only if we packed it. */
async function refuseReplacing({ manifest }: GameFolder, job: Job): Promise<void> {
  const file = await openRanges(job.files, job.path);
  if (!file?.size) return;
  const name = quote(describePath(job.files, job.path));
  const disc = await attempt(() => openDisc(file, createContext({ limits: job.limits })));
  if (disc && (await fingerprintOf(disc)) === manifest.fingerprint) {
    throw new RelicmeshError(DISC.SOURCE_KEPT, `${name} is the disc that the folder came from.`);
  }
  if (job.options.force || (disc && hasMagic(await stampOf(disc), STAMP))) return;
  const kind = {
    ...CORE.OUTPUT_WOULD_LOSE,
    advice: 'Give another output, or --force to replace it.',
    options: ['force'],
  };
  throw new RelicmeshError(kind, `${name} is not a disc that relicmesh packed, and may be your only copy.`);
}

/** The table is loaded at the top of memory, so a larger one must start lower. */
function bootWith(boot: Boot, changes: Pick<Boot, 'programOffset' | 'tableOffset' | 'tableSize'>): Uint8Array {
  const growth = Math.max(0, changes.tableSize - boot.mostTableSize);
  const lowered = boot.tableAddress - growth;
  const writer = new RecordWriter('big', DISC.BAD_FOLDER);
  BOOT.write(writer, {
    ...boot,
    ...changes,
    nkit: hasMagic(boot.nkit, 'NKIT') ? BOOT.fields.nkit.blank() : boot.nkit,
    mostTableSize: boot.mostTableSize + growth,
    tableAddress: growth > 0 && lowered > 0 ? lowered - (lowered % 32) : boot.tableAddress,
  });
  return writer.finish();
}

async function* streamImage(parts: Placed[], size: number): AsyncGenerator<Uint8Array> {
  const zeros = new Uint8Array(PIECE_SIZE);
  const last: Placed = [size, '', rangesOfBytes(new Uint8Array())];
  let end = 0;
  for (const [offset, name, file] of [...parts.toSorted(([a], [b]) => a - b), last]) {
    for (; end < offset; end += PIECE_SIZE) yield zeros.subarray(0, offset - end);
    yield* piecesOf(file, quote(name));
    end = offset + file.size;
  }
}

export async function packImage(folder: GameFolder, job: Job): Promise<OutputFile> {
  const [bootFile, bi2, apploader, program] = SYSTEM_PARTS.map((name) => folder.part(SYSTEM + name));
  if (!isGameCube(await readStart(bootFile, BOOT.size)) || bootFile.size !== BOOT.size) {
    throw new RelicmeshError(DISC.BAD_FOLDER, '"sys/boot.bin" is not the header of a GameCube disc.');
  }
  if (bi2.size !== BI2_SIZE) {
    throw new RelicmeshError(DISC.BAD_FOLDER, `"sys/bi2.bin" has ${plural(bi2.size, 'byte')}, and needs ${BI2_SIZE}.`);
  }
  if (program.size === 0) throw new RelicmeshError(DISC.BAD_FOLDER, '"sys/main.dol" is empty.');
  await refuseReplacing(folder, job);
  const boot = await readHeader(bootFile, BOOT, 'big', job);
  const entries = entriesOf(folder);
  const tableSize = writeFileTable(entries).length;
  const programPart: Part = { offset: boot.programOffset, size: program.size, isSystem: true };
  const tablePart: Part = { offset: boot.tableOffset, size: tableSize + STAMP_SIZE, isSystem: true };
  const fileParts = entries.map(({ path, extent }) => extent && { ...extent, isAudio: extensionOf(path) === '.adp' });
  const all = [programPart, tablePart, ...fileParts.flatMap((part) => part ?? [])];
  const { offsets, size } = place(all, APPLOADER_OFFSET + apploader.size);
  const [programOffset, tableOffset] = [programPart, tablePart].map((part) => offsets.get(part) as number);

  const placed: Placed[] = [];
  entries.forEach(({ path, extent }, i) => {
    if (!extent) return;
    extent.offset = offsets.get(fileParts[i] as Part) ?? Math.min(extent.offset || size, size);
    if (extent.size > 0) placed.push([extent.offset, path, folder.files.get(path) as RangedFile]);
  });
  const stamp = encodeText(`${STAMP} ${folder.manifest.fingerprint ?? ''}`).subarray(0, STAMP_SIZE);
  placed.push(
    [0, 'boot.bin', rangesOfBytes(bootWith(boot, { programOffset, tableOffset, tableSize }))],
    [BOOT.size, 'bi2.bin', bi2],
    [APPLOADER_OFFSET, 'apploader.img', apploader],
    [programOffset, 'main.dol', program],
    [tableOffset, 'fst.bin', rangesOfBytes(concatBytes([writeFileTable(entries), stamp]))],
  );
  return streamedFile(job.path, () => streamImage(placed, size));
}
