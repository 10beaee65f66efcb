// The records of a GCMF model, and the meaning of their bits. docs/internals/formats/gma.md names the sources.
import { repeated, struct } from '../../../core/binary/layout.js';
import { f32, floats, i8, u8, u16, u32 } from '../../../core/binary/layout-values.js';
import { type Mat4, matrixFromAxes } from '../../../core/math/matrix.js';
import type { Vec3 } from '../../../core/math/vector.js';
import type { GmaLayer, GmaModel, GmaShape, GmaWeight } from './types.js';

export const MODEL_FLAG = { SIXTEEN_BIT: 0x01, STITCHING: 0x04, SKIN: 0x08, EFFECTIVE: 0x10 } as const;

export const SHAPE_FLAG = {
  UNLIT: 0x01,
  DOUBLE_SIDED: 0x02,
  NO_FOG: 0x04,
  STORED_COLORS: 0x08,
  SOURCE_BLEND: 0x20,
  DESTINATION_BLEND: 0x40,
} as const;

export const LAYER_FLAG = {
  REFLECTION: 0x1,
  HIDDEN: 0x2,
  /** Two bits for S, then two for T. */
  WRAPS: 0x3c,
  /** The highest mip level; all ones means automatic. */
  MIPMAPS: 0x780,
  NEAREST: 0x800,
  ALPHA_MASK: 0x2000,
  SPECULAR: 0x8000,
  /** Super Monkey Ball 2 moves its UVs as the stage says. */
  SCROLLS: 0x20000,
  /** Red, green, blue or alpha. */
  MASK_CHANNEL: 0xc0000,
  SCALED_REFLECTION: 0x100000,
  /** F-Zero: it is no error if the TPL lacks the texture. */
  OPTIONAL: 0x200000,
} as const;

/** How a layer's colour or alpha joins that of the layers before it. */
export const COMBINE = { MULTIPLY: 0, ADD: 1, KEEP: 3, ONE: 5 } as const;

export const SLOT_COUNT = 8;
export const UNSET_SLOT = 0xff;
/** A vertex selects slot n with 3 × (n + 1), and model space with 0. */
export const SELECTOR_STEP = 3;
export const NO_LAYER = 0xffff;
export const NO_TEXTURE = 0xffff;
export const LAYERS_PER_SHAPE = 3;
export const EMPTY_ENTRY = 0xffffffff;
/** "GCMF", which reads "FMCG" in a little-endian file. */
export const MODEL_MAGIC = 0x47434d46;

export type ModelKind = 'basic' | 'stitching' | 'skin' | 'effective';

export const KIND_FLAGS: Readonly<Record<ModelKind, number>> = {
  skin: MODEL_FLAG.SKIN,
  effective: MODEL_FLAG.EFFECTIVE,
  stitching: MODEL_FLAG.STITCHING,
  basic: 0,
};

export function kindOf({ flags }: Pick<GmaModel, 'flags'>): ModelKind {
  return (['skin', 'effective', 'stitching'] as const).find((kind) => flags & KIND_FLAGS[kind]) ?? 'basic';
}

export function isPooled(kind: ModelKind): boolean {
  return kind === 'skin' || kind === 'effective';
}

export function shapesOf(model: GmaModel): GmaShape[] {
  return [...model.opaqueShapes, ...model.translucentShapes];
}

const slots = repeated(u8, SLOT_COUNT);
const color = repeated(u8, 4);
const listSizes = repeated(u32, 2);

export const MATRIX = floats(12);

export const MODEL_HEADER = struct({
  magic: u32,
  flags: u32,
  sphere: floats(4),
  layerCount: u16,
  opaqueCount: u16,
  translucentCount: u16,
  matrixCount: u8,
  unknown1f: u8,
  headerSize: u32,
  unknown24: u32,
  slots,
  unknown30: repeated(u32, 4),
});

export const LAYER = struct<GmaLayer>({
  flags: u32,
  texture: u16,
  lodBias: i8,
  anisotropy: u8,
  unknown08: u32,
  reflection: u8,
  unknown0d: u8,
  index: u16,
  combine: u32,
  unknown14: repeated(u32, 3),
});

export const SHAPE_HEADER = struct({
  flags: u32,
  color,
  ambient: color,
  specular: color,
  unknown10: u8,
  alpha: u8,
  layerCount: u8,
  listBits: u8,
  sortHint: u8,
  unknown15: u8,
  layers: repeated(u16, LAYERS_PER_SHAPE),
  attributes: u32,
  slots,
  listSizes,
  sortPoint: floats(3),
  unknown3c: u32,
  blend: u32,
  unknown44: repeated(u32, 7),
});

export const SECOND_HEADER = struct({ slots, listSizes, unknown10: repeated(u32, 4) });

/** Its offsets count from its own start. */
export const POOL_HEADER = struct({
  vertexCount: u32,
  weightsOffset: u32,
  verticesOffset: u32,
  stripsOffset: u32,
  parentsOffset: u32,
  unknown14: repeated(u32, 3),
});

export const WEIGHT = struct<GmaWeight>({
  position: floats(3),
  normal: floats(3),
  matrix: u16,
  secondMatrix: u16,
  weight: f32,
});

export const GMA_HEADER = struct({ count: u32, modelBase: u32 });
export const GMA_ENTRY = struct({ offset: u32, nameOffset: u32 });
export const GML_HEADER = struct({ count: u32, namesOffset: u32, namesSize: u32, unknown0c: repeated(u32, 5) });
export const GML_ENTRY = struct({ offset: u32, size: u32, nameOffset: u32, unknown0c: u32 });

/** A file's matrix is three rows of four; a Mat4 is columns. */
export function matrixFromRows(rows: ArrayLike<number>): Mat4 {
  const column = (at: number): Vec3 => [rows[at], rows[at + 4], rows[at + 8]];
  return matrixFromAxes(column(0), column(1), column(2), column(3));
}

export function rowsOf(matrix: Mat4): Float32Array {
  return new Float32Array(12).map((_, at) => matrix[(at % 4) * 4 + (at >> 2)]);
}

/** Whether a layer's number is no slot of the model's own TPL, but one of the textures that a game's models share. */
export function isCommon({ flags }: { flags: number }): boolean {
  return (flags & LAYER_FLAG.OPTIONAL) !== 0;
}
