import { ByteReader } from '../../../core/byte-reader.js';
import { hasMagic } from '../../../core/bytes.js';
import { quote } from '../../../core/diagnostics.js';
import { checkDepth, checkSize, createContext, type DocumentOptions } from '../../../core/limits.js';
import { ARC } from '../codes.js';
import { readName } from '../sections.js';
import { ARC_MAGIC } from '../sniff.js';
import { ARC_HEADER, ARC_NODE, type ArcDocument, type ArcEntry, FOLDER_TYPE } from './types.js';

/** Reads a U8 archive (.arc). Unpack an .arc.lz with `readLz` first. */
export function readArc(bytes: Uint8Array, options: DocumentOptions = {}): ArcDocument {
  const { limits } = createContext(options);
  const reader = new ByteReader(bytes, 'big');
  if (!hasMagic(bytes, ARC_MAGIC)) reader.fail(ARC.BAD_HEADER, 'The file does not start with 55 AA 38 2D.');
  const { nodesOffset, unknown10 } = ARC_HEADER.read(reader);
  const root = ARC_NODE.read(reader.seek(nodesOffset));
  if (root.typeAndName < FOLDER_TYPE || root.size === 0) reader.fail(ARC.DAMAGED, 'The first node is no folder.');
  const nodes = ARC_NODE.readMany(reader, root.size - 1, 'nodes');
  const namesStart = reader.offset;

  const folders = [{ prefix: '', end: root.size }];
  // Entries may overlap, and paths repeat their folders, so the file's own size bounds neither.
  let total = 0;
  const entries = nodes.map(({ typeAndName, offset, size }, index): ArcEntry => {
    const number = index + 1;
    reader.seek(nodesOffset + number * ARC_NODE.size).field = `entries[${index}]`;
    while (folders[folders.length - 1].end <= number) folders.pop();
    const { prefix, end } = folders[folders.length - 1];
    const path = prefix + readName(reader, namesStart + (typeAndName % FOLDER_TYPE));
    const isFile = typeAndName < FOLDER_TYPE;
    const data = isFile ? reader.seek(offset).view(size) : null;
    total += path.length + (data?.length ?? 0);
    checkSize(total, 'The content of the archive', limits, reader.place);
    if (data) return { path, data: new Uint8Array(data) };
    if (size <= number || size > end) reader.fail(ARC.DAMAGED, `The folder ${quote(path)} ends outside its parent.`);
    checkDepth(folders.push({ prefix: `${path}/`, end: size }), limits, () => reader.place);
    return { path, data };
  });
  return { entries, unknown10 };
}
