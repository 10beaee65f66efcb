// What a shape's style and layers mean in a Scene. Both directions rest on these, so that an edit can be told.
import { srgbToLinear } from '../../../core/math/color.js';
import type { Vec4 } from '../../../core/math/vector.js';
import type { LayerRole, Texture, Wrap } from '../../../scene/types.js';
import { COMBINE, LAYER_FLAG, SHAPE_FLAG } from '../document/layout.js';
import type { GmaLayer, GmaShapeStyle } from '../document/types.js';
import { attributeMask } from '../document/vertices.js';

export type Sampling = Pick<Texture, 'wrapU' | 'wrapV' | 'nearest'>;

const WRAPS: readonly Wrap[] = ['clamp', 'repeat', 'mirror', 'clamp'];
const LOOKED_UP_BY_NORMAL = LAYER_FLAG.REFLECTION | LAYER_FLAG.SPECULAR | LAYER_FLAG.SCALED_REFLECTION;
const BLEND = { ONE: 1, SOURCE_ALPHA: 4, INVERSE_SOURCE_ALPHA: 5 } as const;

export const CUSTOM_BLEND = SHAPE_FLAG.SOURCE_BLEND | SHAPE_FLAG.DESTINATION_BLEND;
export const ADDITIVE_BLEND = BLEND.SOURCE_ALPHA | (BLEND.ONE << 4);

export function readsUvs({ flags }: GmaLayer): boolean {
  return !(flags & LOOKED_UP_BY_NORMAL);
}

export function isDiffuse(layer: GmaLayer): boolean {
  return readsUvs(layer) && !(layer.flags & (LAYER_FLAG.HIDDEN | LAYER_FLAG.ALPHA_MASK));
}

export function isAlphaMask(layer: GmaLayer): boolean {
  return readsUvs(layer) && (layer.flags & (LAYER_FLAG.HIDDEN | LAYER_FLAG.ALPHA_MASK)) === LAYER_FLAG.ALPHA_MASK;
}

/** 0 for red, up to 3 for alpha. */
export function maskChannelOf({ flags }: GmaLayer): number {
  return (flags & LAYER_FLAG.MASK_CHANNEL) >> 18;
}

export function ignoresAlpha({ combine }: GmaLayer): boolean {
  const mode = (combine >> 4) & 15;
  return mode === COMBINE.KEEP || mode === COMBINE.ONE;
}

/** The role of a layer other than the first diffuse one. */
export function roleOf(layer: GmaLayer): LayerRole {
  if (layer.flags & LAYER_FLAG.HIDDEN) return 'other';
  if (layer.flags & LAYER_FLAG.REFLECTION) return 'reflection';
  if (isAlphaMask(layer)) return maskChannelOf(layer) === 0 ? 'alpha-mask' : 'other';
  const mode = isDiffuse(layer) ? layer.combine & 15 : undefined;
  return mode === COMBINE.MULTIPLY ? 'multiply' : mode === COMBINE.ADD ? 'add' : 'other';
}

export function samplingOf({ flags }: GmaLayer): Sampling {
  return {
    wrapU: WRAPS[(flags >> 2) & 3],
    wrapV: WRAPS[(flags >> 4) & 3],
    nearest: Boolean(flags & LAYER_FLAG.NEAREST),
  };
}

export function withSampling(layer: GmaLayer, { wrapU, wrapV, nearest }: Sampling): GmaLayer {
  const before = samplingOf(layer);
  if (before.wrapU === wrapU && before.wrapV === wrapV && before.nearest === nearest) return layer;
  const bits = (WRAPS.indexOf(wrapU) << 2) | (WRAPS.indexOf(wrapV) << 4) | (nearest ? LAYER_FLAG.NEAREST : 0);
  return { ...layer, flags: withBits(layer.flags, LAYER_FLAG.WRAPS | LAYER_FLAG.NEAREST, bits) };
}

/** `flags` with the bits of `mask` as they are in `bits`. */
export function withBits(flags: number, mask: number, bits: number): number {
  return ((flags & ~mask) | (bits & mask)) >>> 0;
}

function blendFactors({ flags, blend }: GmaShapeStyle): [source: number, destination: number] {
  return [
    flags & SHAPE_FLAG.SOURCE_BLEND ? blend & 15 : BLEND.SOURCE_ALPHA,
    flags & SHAPE_FLAG.DESTINATION_BLEND ? (blend >> 4) & 15 : BLEND.INVERSE_SOURCE_ALPHA,
  ];
}

export function isAdditive(style: GmaShapeStyle): boolean {
  return blendFactors(style)[1] === BLEND.ONE;
}

export function blendsAsUsual(style: GmaShapeStyle): boolean {
  const [source, destination] = blendFactors(style);
  return source === BLEND.SOURCE_ALPHA && destination === BLEND.INVERSE_SOURCE_ALPHA;
}

/** Vertex colours replace a shape's colour and alpha; and under a texture its colour counts only with a flag. */
export function baseColorOf(style: GmaShapeStyle, layerCount: number): Vec4 {
  if (style.attributes & attributeMask('color0')) return [1, 1, 1, 1];
  const isUsed = layerCount === 0 || style.flags & SHAPE_FLAG.STORED_COLORS;
  const [red, green, blue] = style.color.map((value) => (isUsed ? srgbToLinear(value / 255) : 1));
  return [red, green, blue, style.alpha / 255];
}
