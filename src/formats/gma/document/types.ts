// Fields called "unknown" carry their offset in hexadecimal. Gaps are there only where they are not the usual zeros.
import type { ByteOrder } from '../../../core/binary/byte-reader.js';

export interface GmaDocument {
  /** `gcmf` is one bare model, which Super Monkey Ball also loads. */
  container: 'gma' | 'gml' | 'gcmf';
  /** Little-endian in Super Monkey Ball Deluxe. */
  byteOrder: ByteOrder;
  /** Games address models by their place in this list. */
  entries: GmaEntry[];
  /** GML: the five words that end its header. */
  unknown0c?: number[];
  /** Only for a file whose names are not laid out as `writeGma` would. It is used for as long as it fits the entries. */
  nameTable?: GmaNameTable;
  /** The numbers of the entries in the order of their models, where that is not their own. */
  order?: number[];
  /** What lies between the entry table and the first name or model. */
  gap?: Uint8Array;
}

export interface GmaEntry {
  /** One character a byte. */
  name: string;
  /** Null in an empty slot. */
  model: GmaModel | null;
  /** GML: the entry's last word. */
  unknown0c?: number;
  /** GML: the stated size less the model's own, where they differ. */
  sizeDifference?: number;
}

export interface GmaNameTable {
  /** With the padding that follows. */
  bytes: Uint8Array;
  offsets: number[];
  statedSize: number;
  /** GML: how many models come before the names. */
  modelsBefore: number;
}

/** A GCMF model. */
export interface GmaModel {
  /** 0x01 16-bit vertices, 0x04 stitching, 0x08 skin, 0x10 effective. */
  flags: number;
  /** The bounding sphere: centre, then radius. */
  sphere: Float32Array;
  unknown1f: number;
  unknown24: number;
  /** The matrices that the eight slots of a stitching model start with; 0xFF is none. */
  slots: number[];
  unknown30: number[];
  layers: GmaLayer[];
  /** Bind matrices, from bone to model: three rows of four. */
  matrices: Float32Array[];
  opaqueShapes: GmaShape[];
  translucentShapes: GmaShape[];
  /** The vertices of a skin or effective model. */
  pool?: GmaPool;
  gapAfterHeader?: Uint8Array;
  gapAfter?: Uint8Array;
}

/** A texture, and how a shape applies it. */
export interface GmaLayer {
  flags: number;
  /** A slot of the TPL. */
  texture: number;
  /** In tenths. */
  lodBias: number;
  anisotropy: number;
  unknown08: number;
  reflection: number;
  unknown0d: number;
  /** The layer's own place in the model's list. */
  index: number;
  /** Bits 0 to 3 say how its colour combines, and 4 to 7 its alpha. */
  combine: number;
  unknown14: number[];
}

/** The part of a shape's header that says how it is drawn. */
export interface GmaShapeStyle {
  /** 0x01 unlit, 0x02 double-sided, 0x04 no fog, 0x08 stored colours, 0x20 and 0x40 custom blend factors. */
  flags: number;
  color: number[];
  ambient: number[];
  specular: number[];
  unknown10: number;
  alpha: number;
  sortHint: number;
  unknown15: number;
  /** One bit for each attribute that its vertices have. */
  attributes: number;
  unknown3c: number;
  /** Bits 0 to 3 are the source factor, and 4 to 7 the destination's. */
  blend: number;
  unknown44: number[];
}

export interface GmaShape extends GmaShapeStyle {
  layerCount: number;
  /** Three places in the model's layers; 0xFFFF is none. */
  layers: number[];
  /** Changes to the eight matrix slots; 0xFF keeps a slot as it is. */
  slots: number[];
  sortPoint: Float32Array;
  /** Up to four, in a model without a pool. Even ones are counter-clockwise, and odd ones clockwise. */
  lists: (GmaDisplayList | null)[];
  /** Up to two lists of strips of pool vertices, wound like `lists`. */
  strips: (Uint32Array[] | null)[];
  /** What precedes lists 2 and 3. */
  secondHeader?: { slots: number[]; unknown10: number[] };
  /** Bits of the byte at 0x13 that stand for no list. */
  unknown13?: number;
  /** The size fields, where that of an absent list is not 0. */
  straySizes?: number[];
}

export interface GmaDisplayList {
  /** Each draws the next `count` vertices. The opcode is 0x98 for a strip of floats, and 0x99 for a 16-bit one. */
  commands: { zerosBefore: number; opcode: number; count: number }[];
  vertices: GmaVertices;
  /** Where they do not just fill up to a multiple of 32 bytes. */
  zerosAfter?: number;
}

type Digit = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7;
export type FloatAttribute = 'position' | 'normal' | 'normalFrame' | `uv${Digit}`;
export type ByteAttribute =
  'selector' | `textureSelector${Digit}` | `color${0 | 1}` | 'weightCount' | `unknown3${5 | 8}`;

/** One array for each attribute. 16-bit values are scaled, which loses nothing. */
export type GmaVertices = Partial<Record<FloatAttribute, Float32Array> & Record<ByteAttribute, Uint8Array>>;

export interface GmaPool {
  /** `short` has 16-bit values. `words-first` is the order of the "GMA-GML Skinning info" notes. */
  layout: 'float' | 'short' | 'words-first';
  vertices: GmaVertices;
  /** Each vertex takes the next `weightCount` of them. Null where the file gives no offset. */
  weights: GmaWeight[] | null;
  /** The parent of each matrix; negative for a root. Null where the file gives no offset. */
  parents: Int16Array | null;
  unknown14: number[];
  /** The pool's offset names the first shape, as those notes have it. */
  pointsAtShapes?: boolean;
  gapAfterShapes?: Uint8Array;
  gapAfterVertices?: Uint8Array;
  gapAfterWeights?: Uint8Array;
  gapAfterParents?: Uint8Array;
}

export interface GmaWeight {
  /** In the bone's space, like the normal. */
  position: Float32Array;
  normal: Float32Array;
  matrix: number;
  /** The games do not read it. */
  secondMatrix: number;
  weight: number;
}
