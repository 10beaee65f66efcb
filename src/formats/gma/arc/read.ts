import { hasMagic } from '../../../core/bytes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import { readRecords } from '../../../core/layout.js';
import { checkDepth } from '../../../core/limits.js';
import { RecordReader } from '../../../core/records.js';
import { ARC } from '../codes.js';
import { readName } from '../sections.js';
import { ARC_MAGIC } from '../sniff.js';
import { ARC_HEADER, ARC_NODE, type ArcDocument, type ArcEntry, FOLDER_TYPE } from './types.js';

/** Reads a U8 archive (.arc). Unpack an .arc.lz with `readLz` first. */
export function readArc(bytes: Uint8Array, options: DocumentOptions = {}): ArcDocument {
  const context = createContext(options);
  const { limits, budget } = context;
  const reader = new RecordReader(bytes, 'big', context);
  if (!hasMagic(bytes, ARC_MAGIC)) reader.fail(ARC.BAD_HEADER, 'The file does not start with 55 AA 38 2D.');
  const { nodesOffset, unknown10 } = ARC_HEADER.read(reader);
  const root = ARC_NODE.read(reader.seek(nodesOffset));
  if (root.typeAndName < FOLDER_TYPE || root.size === 0) reader.fail(ARC.DAMAGED, 'The first node is no folder.');
  const nodes = readRecords(reader, 'nodes', ARC_NODE, root.size - 1);
  const namesStart = reader.offset;

  const folders = [{ prefix: '', end: root.size }];
  const readEntry = ({ typeAndName, offset, size }: (typeof nodes)[number], index: number): ArcEntry => {
    const number = index + 1;
    reader.seek(nodesOffset + number * ARC_NODE.size);
    while (folders[folders.length - 1].end <= number) folders.pop();
    const { prefix, end } = folders[folders.length - 1];
    const path = prefix + readName(reader, namesStart + (typeAndName % FOLDER_TYPE));
    const isFile = typeAndName < FOLDER_TYPE;
    const data = isFile ? reader.seek(offset).field('data', () => reader.view(size)) : null;
    // Entries may overlap, and paths repeat their folders, so the file's own size bounds neither.
    budget.spend(path.length + (data?.length ?? 0), 'The content of the archive', reader.place);
    if (data) return { path, data: new Uint8Array(data) };
    if (size <= number || size > end) reader.fail(ARC.DAMAGED, `The folder ${quote(path)} ends outside its parent.`);
    checkDepth(folders.push({ prefix: `${path}/`, end: size }), limits, () => reader.place);
    return { path, data };
  };
  const entries = nodes.map((node, index) => reader.fieldAt(['entries', index], () => readEntry(node, index)));
  return { entries, unknown10 };
}
