// glTF and the games' formats have no opacity map, so it is baked into the alpha of the colour map.

import { quote } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { clamp } from '../../../core/math/vector.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { imageFromPixels } from '../../../scene/create.js';
import { transformUvs } from '../../../scene/geometry/bake.js';
import { readablePixelsOf } from '../../../scene/materials/unreadable-images.js';
import type { Texture, Wrap } from '../../../scene/types.js';
import type { Job } from '../../format.js';

export interface OpacityMap {
  texture: Texture;
  isInverted: boolean;
  /** How far the map takes the place of the material's own `alpha`, from 0 to 1. */
  strength: number;
  alpha: number;
}

const WHITE: RgbaImage = { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) };
// How far a tiled map may enlarge the baked image.
const LARGEST_TILED_SIDE = 2048;

function wrapped(coordinate: number, size: number, wrap: Wrap): number {
  const tile = Math.floor(coordinate);
  const within =
    wrap === 'clamp' ? coordinate : wrap === 'mirror' && tile % 2 ? 1 + tile - coordinate : coordinate - tile;
  return clamp(Math.floor(within * size) || 0, 0, size - 1);
}

/** Gives the offset in the image's data of the pixel that shows at a UV. */
function samplerOf(
  { width, height }: RgbaImage,
  { transform, wrapU, wrapV }: Texture,
): (u: number, v: number) => number {
  const axes = Float32Array.of(0, 0, 1, 0, 0, 1);
  const [u0, v0, u1, v1, u2, v2] = transform ? transformUvs(axes, transform) : axes;
  return (u, v) =>
    (wrapped(v0 + u * (v1 - v0) + v * (v2 - v0), height, wrapV) * width +
      wrapped(u0 + u * (u1 - u0) + v * (u2 - u0), width, wrapU)) *
    4;
}

function sideOf(pixels: RgbaImage, { transform }: Texture, axis: 0 | 1): number {
  const side = axis === 0 ? pixels.width : pixels.height;
  return Math.max(side, Math.min(LARGEST_TILED_SIDE, Math.ceil(side * Math.abs(transform?.scale[axis] ?? 1))));
}

/**
 * The colour map, or white, with the opacity as its alpha; undefined if an image is missing. Maps that are placed alike
 * keep their transform. Others are baked as they lie on the UV square.
 */
export async function withOpacity(base: Texture | undefined, map: OpacityMap, job: Job): Promise<Texture | undefined> {
  const { texture: mask, isInverted, strength, alpha } = map;
  const colors = base ? await readablePixelsOf(base.image, job) : WHITE;
  const opacities = await readablePixelsOf(mask.image, job);
  if (!colors || !opacities) return undefined;
  const { transform, ...sampling } = base ?? mask;
  const isAligned = JSON.stringify(transform) === JSON.stringify(mask.transform);
  const [colorMap, opacityMap] = [base ?? mask, mask].map((own) =>
    isAligned ? { ...own, transform: undefined } : own,
  );
  const [width, height] = ([0, 1] as const).map((axis) =>
    Math.max(sideOf(colors, colorMap, axis), sideOf(opacities, opacityMap, axis)),
  );
  job.budget.spend(width * height * 4, `The opacity map ${quote(mask.image.name)}`);
  const data = new Uint8Array(width * height * 4);
  const [colorAt, opacityAt] = [samplerOf(colors, colorMap), samplerOf(opacities, opacityMap)];
  const hasAlpha = mask.image.alpha !== 'opaque';
  const levels = opacities.data;
  for (let at = 0, y = 0.5; y < height; y++) {
    for (let x = 0.5; x < width; x++, at += 4) {
      const from = colorAt(x / width, y / height);
      for (let channel = 0; channel < 3; channel++) data[at + channel] = colors.data[from + channel];
      const own = opacityAt(x / width, y / height);
      const level = (hasAlpha ? levels[own + 3] : (levels[own] + levels[own + 1] + levels[own + 2]) / 3) / 255;
      const opacity = alpha + ((isInverted ? 1 - level : level) - alpha) * strength;
      data[at + 3] = opacity * (base?.image === mask.image ? 255 : colors.data[from + 3]) + 0.5;
    }
  }
  const name = `${[...new Set([base ?? mask, mask].map(({ image }) => stemOf(image.name)))].join('_')}_alpha.png`;
  return {
    ...sampling,
    image: imageFromPixels(name, { width, height, data }),
    ...(isAligned && transform && { transform }),
  };
}
