import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { alignUp, hasMagic } from '../../../core/binary/bytes.js';
import { readRecords, repeated, struct } from '../../../core/binary/layout.js';
import { u8, u32 } from '../../../core/binary/layout-values.js';
import { RecordReader, RecordWriter } from '../../../core/binary/records.js';
import { nodesUnder } from '../../../core/collections.js';
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkDepth } from '../../../core/limits.js';
import { encodeLatin1 } from '../../../core/text/text.js';
import { ARC, GMA } from '../codes.js';
import { ALIGNMENT, readName } from './sections.js';
import { ARC_MAGIC } from './sniff.js';

/** A Nintendo U8 archive. */
export interface ArcDocument {
  /** In the order of the archive's tree, each folder before what it holds. */
  entries: ArcEntry[];
  /** The 16 bytes that end the header. */
  unknown10?: number[];
}

export interface ArcEntry {
  /** With "/" between folders, and one character a byte. */
  path: string;
  /** Null for a folder. */
  data: Uint8Array | null;
}

export const ARC_HEADER = struct({
  magic: u32,
  nodesOffset: u32,
  /** Of the nodes and their names. */
  treeSize: u32,
  dataOffset: u32,
  unknown10: repeated(u8, 16),
});

/** A folder has its parent's number for an offset, and for a size the number of the first node that it does not hold. */
const ARC_NODE = struct({ typeAndName: u32, offset: u32, size: u32 });
const FOLDER_TYPE = 0x01000000;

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

const MAGIC = 0x55aa382d;

interface TreeNode {
  name: string;
  data: Uint8Array | null;
  parent?: TreeNode;
  children: TreeNode[];
  /** How many nodes it stands for: itself, and all below it. */
  span: number;
}

/** Folders that no entry names are made on the way. */
function buildTree(entries: ArcEntry[]): TreeNode {
  const root: TreeNode = { name: '', data: null, children: [], span: 1 };
  const byPath = new Map<string, TreeNode>();
  for (const entry of entries) {
    const names = entry.path.split('/');
    let parent = root;
    let path = '';
    names.forEach((name, depth) => {
      path += `/${name}`;
      const data = depth === names.length - 1 ? entry.data : null;
      const known = byPath.get(path);
      if (known && (known.data || data)) throw new RelicmeshError(ARC.PATH_CLASH, `${quote(path)} is there twice.`);
      const node = known ?? { name, data, parent, children: [], span: 1 };
      if (!known) parent.children.push(node);
      byPath.set(path, node);
      parent = node;
    });
  }
  return root;
}

/** Writes a U8 archive, with each file on a 32-byte boundary. */
export function writeArc(
  { entries, unknown10 = new Array(16).fill(0) }: ArcDocument,
  options: DocumentOptions = {},
): Uint8Array {
  const { report } = createContext(options);
  const nodes = nodesUnder([buildTree(entries)]);
  for (const { parent, span } of nodes.toReversed()) if (parent) parent.span += span;
  const numbers = new Map<TreeNode | undefined, number>(nodes.map((node, number) => [node, number]));
  const names = new ByteWriter();
  const nameOffsets = nodes.map(({ name }) => {
    const offset = names.length;
    names.bytes(encodeLatin1(name, report)).u8(0);
    return offset;
  });

  const writer = new RecordWriter('big', GMA.DOES_NOT_FIT);
  const treeSize = nodes.length * ARC_NODE.size + names.length;
  const dataOffset = alignUp(ARC_HEADER.size + treeSize, ALIGNMENT);
  ARC_HEADER.write(writer, { magic: MAGIC, nodesOffset: ARC_HEADER.size, treeSize, dataOffset, unknown10 });
  let offset = dataOffset;
  nodes.forEach(({ data, parent, span }, number) => {
    const name = nameOffsets[number];
    if (data) ARC_NODE.write(writer, { typeAndName: name, offset, size: data.length });
    else
      ARC_NODE.write(writer, {
        typeAndName: FOLDER_TYPE + name,
        offset: numbers.get(parent) ?? 0,
        size: number + span,
      });
    offset += alignUp(data?.length ?? 0, ALIGNMENT);
  });
  writer.bytes(names.finish()).align(ALIGNMENT);
  for (const { data } of nodes) if (data) writer.align(ALIGNMENT).bytes(data);
  return writer.finish();
}
