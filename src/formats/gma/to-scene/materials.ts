import { getOrCreate } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { createMaterial, createTexture } from '../../../scene/create.js';
import type { Material, SceneImage, Texture } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { LAYER_FLAG, SHAPE_FLAG } from '../document/layout.js';
import type { GmaLayer, GmaShapeStyle } from '../document/types.js';
import { type MaterialExtras, storeMaterialExtras } from '../extras.js';
import {
  baseColorOf,
  blendsAsUsual,
  ignoresAlpha,
  isAdditive,
  isAlphaMask,
  isDiffuse,
  readsUvs,
  roleOf,
  samplingOf,
} from '../rules/material-rules.js';
import type { TextureBank } from './textures.js';

/** How one shape is drawn. */
export interface Look {
  style: GmaShapeStyle;
  translucent: boolean;
  /** The layer in place i reads UV set i. */
  layers: GmaLayer[];
  uvs: Float32Array[];
}

/** The game drops only texels with no alpha at all. */
const LEAST_VISIBLE_ALPHA = 0.02;

/** Exporters round the two sets of one mapping differently. */
const UV_TOLERANCE = 0.005;

/** Whether these UVs reach over all of a layer's image, and no further. */
function spansImage(layer: GmaLayer, uvs: Float32Array): boolean {
  const { wrapU, wrapV } = samplingOf(layer);
  return [wrapU, wrapV].every((wrap, axis) => {
    const values = uvs.filter((_, at) => at % 2 === axis).sort();
    const tile = wrap === 'repeat' ? Math.round(values[0]) : 0;
    return Math.max(Math.abs(values[0] - tile), Math.abs(values[values.length - 1] - tile - 1)) <= UV_TOLERANCE;
  });
}

/**
 * Whether a layer is a mask that can go into the base image: it covers that texel for texel, or it gives a translucent
 * sheet its outline. A cloud whose outline is then mirrored looks better than a slab.
 */
function liesOver({ layers, uvs, translucent }: Look, place: number, basePlace: number): boolean {
  const mask = layers[place];
  const base = layers[basePlace];
  if (!base || !isAlphaMask(mask)) return false;
  const [own, other] = [place, basePlace].map((set) => uvs[set] ?? new Float32Array());
  const wrapsAlike = ((mask.flags ^ base.flags) & LAYER_FLAG.WRAPS) === 0;
  const isSame = own.length === other.length && own.every((value, at) => Math.abs(value - other[at]) <= UV_TOLERANCE);
  return (
    place === basePlace || (wrapsAlike && isSame) || (translucent && spansImage(mask, own) && spansImage(base, other))
  );
}

/** Makes one material for all the shapes that are drawn alike. */
export class ShapeMaterials {
  readonly #known = new Map<string, Material>();

  constructor(
    private readonly bank: TextureBank,
    private readonly report: Reporter,
  ) {}

  materialFor(name: string, look: Look): Material {
    const basePlace = look.layers.findIndex(isDiffuse);
    // With no diffuse layer, the first mask says how the base image lies.
    const imagePlace = basePlace < 0 ? look.layers.findIndex(isAlphaMask) : basePlace;
    const hasPixels = (place: number): boolean => this.bank.imageOf(look.layers[place]).pixels !== undefined;
    const layers = look.layers.map((layer, place) => {
      const own = this.bank.keep(layer);
      own.baked = (liesOver(look, place, imagePlace) && hasPixels(place) && hasPixels(imagePlace)) || undefined;
      return own;
    });
    const kept: MaterialExtras = { style: look.style, translucent: look.translucent, layers };
    return getOrCreate(this.#known, JSON.stringify(storeMaterialExtras(kept)), () =>
      this.#create(name, kept, imagePlace),
    );
  }

  #texture(layer: GmaLayer, place: number, image = this.bank.imageOf(layer)): Texture {
    return createTexture(image, { uvSet: readsUvs(layer) ? place : 0, ...samplingOf(layer) });
  }

  /** The image that stands for the base layer, and whether its alpha counts. */
  #baseImage(
    { style, layers }: MaterialExtras,
    place: number,
    blends: boolean,
  ): { image: SceneImage; hasAlpha: boolean; checksum?: number } {
    const { layer, format } = layers[place];
    const image = this.bank.imageOf(layer);
    const masks = layers.flatMap((kept) => (kept.baked ? kept.layer : []));
    if (!isDiffuse(layer)) return { ...this.bank.bakeWhite(masks, isAdditive(style)), hasAlpha: true };
    // In an intensity texture black is also clear, which an opaque shape cannot mean.
    const keepsAlpha = !ignoresAlpha(layer) && (blends || (format !== 'i4' && format !== 'i8'));
    if (masks.length === 0 && (keepsAlpha || !blends || image.alpha === 'opaque'))
      return { image, hasAlpha: keepsAlpha };
    return { ...this.bank.bake(layer, keepsAlpha, masks), hasAlpha: true };
  }

  #create(name: string, kept: MaterialExtras, imagePlace: number): Material {
    const { style, translucent, layers } = kept;
    const hasImage = imagePlace >= 0 && (isDiffuse(layers[imagePlace].layer) || layers[imagePlace].baked);
    const basePlace = hasImage ? imagePlace : -1;
    const blends = translucent || isAdditive(style);
    const base = basePlace < 0 ? undefined : this.#baseImage(kept, basePlace, blends);
    const baseColor = baseColorOf(style, layers.length);
    const alpha = base?.hasAlpha ? base.image.alpha : 'opaque';
    const material = createMaterial(name, {
      baseColor,
      alphaMode: blends ? 'blend' : alpha === 'opaque' ? 'opaque' : 'mask',
      alphaCutoff: (alpha === 'blended' ? LEAST_VISIBLE_ALPHA : 0.5) * (baseColor[3] || 1),
      doubleSided: Boolean(style.flags & SHAPE_FLAG.DOUBLE_SIDED),
      unlit: Boolean(style.flags & SHAPE_FLAG.UNLIT),
      additive: isAdditive(style) || undefined,
      extras: storeMaterialExtras({ ...kept, checksum: base?.checksum }),
    });
    if (base) material.textures.baseColor = this.#texture(layers[basePlace].layer, basePlace, base.image);

    // What was baked into the base image goes along undrawn, so that the way back has the textures as they were.
    let isAllShown = blendsAsUsual(style) || (isAdditive(style) && base !== undefined);
    layers.forEach(({ layer, baked }, place) => {
      if (place === basePlace && base?.checksum === undefined) return;
      const isInBase = baked || place === basePlace;
      material.layers.push({ ...this.#texture(layer, place), role: isInBase ? 'other' : roleOf(layer) });
      isAllShown &&= isInBase || Boolean(layer.flags & LAYER_FLAG.HIDDEN);
    });
    if (!isAllShown) this.report.add(GMA.EFFECT_NOT_SHOWN, `${quote(name)} has more than glTF can show.`);
    return material;
  }
}
