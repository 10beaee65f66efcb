import { repeated, struct } from '../../../core/layout.js';
import { u8, u32 } from '../../../core/layout-values.js';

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
export const ARC_NODE = struct({ typeAndName: u32, offset: u32, size: u32 });
export const FOLDER_TYPE = 0x01000000;
