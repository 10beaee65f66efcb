import { ByteWriter } from '../../../core/byte-writer.js';
import { alignUp } from '../../../core/bytes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { RecordWriter } from '../../../core/records.js';
import { encodeLatin1 } from '../../../core/text.js';
import { nodesUnder } from '../../../scene/traverse.js';
import { ARC, GMA } from '../codes.js';
import { ALIGNMENT } from '../sections.js';
import { ARC_HEADER, ARC_NODE, type ArcDocument, type ArcEntry, FOLDER_TYPE } from './types.js';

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
    let [parent, path] = [root, ''];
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
