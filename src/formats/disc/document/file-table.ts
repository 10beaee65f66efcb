// The file table (FST): entries of 12 bytes, each folder followed by all that is in it, and then the names.

import { ByteReader } from '../../../core/binary/byte-reader.js';
import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { CORE } from '../../../core/codes.js';
import type { Context } from '../../../core/context.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkDepth } from '../../../core/limits.js';
import { decodeText } from '../../../core/text/text.js';
import { damaged } from './blocks.js';

const ENTRY_SIZE = 12;
const LONGEST_NAME = 1024;
/** About what an entry takes in memory once it is mounted, beside its path. */
const ENTRY_COST = 2 ** 10;
const NAME_OFFSET_MASK = 0xff_ffff;

export interface TableEntry {
  /** From the top of the disc. */
  path: string;
  /** The last part of the path, as it is stored. */
  name: Uint8Array;
  /** Undefined for a folder. */
  extent?: { offset: number; size: number };
}

/** Names are Shift-JIS in every region. One that is not comes from a Western tool. */
function decodeName(name: Uint8Array): string {
  const text = decodeText(name, 'shift-jis');
  return text.includes('\ufffd') ? decodeText(name, 'windows-1252') : text;
}

/** The entries in their stored order, without the root. */
export function readFileTable(table: Uint8Array, { limits, budget }: Context): TableEntry[] {
  const reader = new ByteReader(table, 'big');
  const count = reader.seek(8).u32();
  if (count === 0 || count * ENTRY_SIZE > table.length) {
    throw damaged(`The file table gives ${count} entries, but has room for ${Math.floor(table.length / ENTRY_SIZE)}.`);
  }
  budget.spend(count * ENTRY_COST, 'The file table');
  const names = table.subarray(count * ENTRY_SIZE);
  const entries: TableEntry[] = [];
  const open = [{ prefix: '', end: count }];
  for (let index = 1; index < count; index++) {
    while (index >= open[open.length - 1].end) open.pop();
    const parent = open[open.length - 1];
    const [head, offset, size] = [reader.u32(), reader.u32(), reader.u32()];
    const rest = names.subarray(head & NAME_OFFSET_MASK, (head & NAME_OFFSET_MASK) + LONGEST_NAME + 1);
    if (!rest.includes(0)) throw damaged(`The name of entry ${index} in the file table has no end.`);
    const name = rest.subarray(0, rest.indexOf(0));
    // A later byte of a character may be that of a backslash, so only the decoded name can be judged.
    const text = decodeName(name);
    if (/^\.{0,2}$|[\\/]/.test(text)) {
      throw new RelicmeshError(CORE.UNSAFE_PATH, `The disc has an entry called ${quote(text)}.`);
    }
    const path = parent.prefix + text;
    budget.spend(2 * path.length, 'The file table');
    const isFolder = head > NAME_OFFSET_MASK;
    entries.push(isFolder ? { path, name } : { path, name, extent: { offset, size } });
    if (!isFolder) continue;
    if (size <= index || size > parent.end) {
      throw damaged(`The folder ${quote(path)} ends at entry ${size}, outside ${index + 1} to ${parent.end}.`);
    }
    checkDepth(open.push({ prefix: `${path}/`, end: size }), limits);
  }
  return entries;
}

/** Each folder must be followed by all that is in it. */
export function writeFileTable(entries: TableEntry[]): Uint8Array {
  const writer = new ByteWriter('big')
    .u32(NAME_OFFSET_MASK + 1)
    .u32(0)
    .u32(entries.length + 1);
  const open = [{ prefix: '', index: 0 }];
  const close = (end: number): void => void writer.patchU32(ENTRY_SIZE * (open.pop()?.index ?? 0) + 8, end);
  let nameOffset = 0;
  entries.forEach(({ path, name, extent }, before) => {
    const index = before + 1;
    while (!path.startsWith(open[open.length - 1].prefix)) close(index);
    if (extent) writer.u32(nameOffset).u32(extent.offset).u32(extent.size);
    else {
      writer
        .u32(NAME_OFFSET_MASK + 1 + nameOffset)
        .u32(open[open.length - 1].index)
        .u32(0);
      open.push({ prefix: `${path}/`, index });
    }
    nameOffset += name.length + 1;
  });
  while (open.length > 1) close(entries.length + 1);
  for (const { name } of entries) writer.bytes(name).u8(0);
  return writer.finish();
}
