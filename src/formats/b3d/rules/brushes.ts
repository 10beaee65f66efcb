// Brushes with their textures found, and Blitz3D's rules for drawing them.
import { getOrCreate } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import type { Vec2, Vec4 } from '../../../core/math/vector.js';
import { type AlphaRule, withMadeAlpha } from '../../../scene/materials/made-alpha.js';
import type { SceneImage } from '../../../scene/types.js';
import { B3D } from '../codes.js';
import { type B3dBrush, type B3dTexture, MOST_LAYERS } from '../document.js';
import type { Outline } from './outline.js';

export const TEXTURE_FLAGS = {
  color: 1,
  alpha: 2,
  masked: 4,
  mipmaps: 8,
  clampU: 16,
  clampV: 32,
  sphere: 64,
  cube: 128,
  secondUvs: 0x10000,
};
export const TEXTURE_BLEND = { off: 0, alpha: 1, multiply: 2, add: 3, dot3: 4, double: 5 };
export const BRUSH_BLEND = { normal: 1, multiply: 2, add: 3 };
export const FX = { fullBright: 1, vertexColors: 2, flat: 4, noFog: 8, doubleSided: 16, blended: 32 };
/** A highlight's exponent is the shininess times this. */
export const SHARPEST_POWER = 128;

export interface BrushLayer extends Omit<B3dTexture, 'file'> {
  image: SceneImage;
  /** As the file stores it. */
  name?: string;
}

export interface FoundBrush extends Omit<B3dBrush, 'textures'> {
  /** By slot. */
  layers: (BrushLayer | undefined)[];
}

export const PLAIN_BRUSH: FoundBrush = { name: '', color: [1, 1, 1, 1], shininess: 0, blend: 0, fx: 0, layers: [] };

/** Gives a file's brush by its number, or undefined for none. Only the textures of brushes that are asked for are sought. */
export function brushFinder(
  { textures, brushes, decode }: Outline,
  find: (name: string) => Promise<SceneImage>,
  context: Context,
): (number: number) => Promise<FoundBrush | undefined> {
  const variants = new Map<SceneImage, Map<AlphaRule, Promise<SceneImage>>>();
  const found = new Map<number, Promise<FoundBrush>>();
  const pick = <Item>(items: Item[], number: number, what: string): Item | undefined => {
    if (number !== -1 && !items[number]) context.report.add(B3D.REFERENCE_IGNORED, `There is no ${what} ${number}.`);
    return items[number];
  };
  const layerOf = async ({ file, ...settings }: B3dTexture): Promise<BrushLayer | undefined> => {
    const name = decode(file).trim();
    if (name === '') return undefined;
    const image = await find(name);
    const rule =
      settings.flags & TEXTURE_FLAGS.masked ? 'black is clear' : settings.flags & TEXTURE_FLAGS.alpha && 'brightness';
    if (!rule) return { ...settings, name, image };
    const known = getOrCreate(variants, image, () => new Map());
    return { ...settings, name, image: await getOrCreate(known, rule, () => withMadeAlpha(image, rule, context)) };
  };
  const open = async ({ textures: numbers, name, ...settings }: B3dBrush): Promise<FoundBrush> => {
    const layers: FoundBrush['layers'] = [];
    for (const texture of numbers.map((number) => pick(textures, number, 'texture')))
      layers.push(texture && (await layerOf(texture)));
    return { ...settings, name: decode(name), layers: layers.slice(0, layers.findLastIndex(Boolean) + 1) };
  };
  return async (number) => {
    const brush = pick(brushes, number, 'brush');
    return brush && getOrCreate(found, number, () => open(brush));
  };
}

/** A surface's brush under that of its entity. Colours multiply, and the entity's textures win by slot. */
export function combineBrushes(surface: FoundBrush, entity: FoundBrush | undefined): FoundBrush {
  if (!entity) return surface;
  const layers = Array.from({ length: MOST_LAYERS }, (_, slot) => entity.layers[slot] ?? surface.layers[slot]);
  return {
    name: surface.name || entity.name,
    color: surface.color.map((value, i) => value * entity.color[i]) as Vec4,
    shininess: Math.min(1, surface.shininess + entity.shininess),
    blend: entity.blend || surface.blend,
    fx: surface.fx | entity.fx,
    layers: layers.slice(0, layers.findLastIndex(Boolean) + 1),
  };
}

/**
 * Blitz3D turns UVs and then scales them, and glTF does so the other way round. This gives either's scale for the other.
 * It is exact for an even scale, and for quarter turns.
 */
export function scaleAcrossTurn([u, v]: Vec2, rotation: number): { scale: Vec2; isExact: boolean } {
  const sine = Math.abs(Math.sin(rotation));
  const cosine = Math.abs(Math.cos(rotation));
  return { scale: sine > cosine ? [v, u] : [u, v], isExact: u === v || sine * cosine < 1e-3 };
}
