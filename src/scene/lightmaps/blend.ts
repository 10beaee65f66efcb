// A blend layer for viewers that draw one texture at a time. A triangle that shows both textures is drawn twice: the
// second time with the layer's texture, and with the mask in its vertices' alpha.
import type { RgbaImage } from '../../image/rgba.js';
import { BLEND, BLEND_ALPHA, CHANNELS } from './light-field.js';

/** Triangles with the base texture, those with only the layer's, and those with the layer's over the base. */
export const PASSES = ['base', 'blend', 'overlay'] as const;
export type Pass = (typeof PASSES)[number];

/** The mean alpha of the two textures, in a material that is not opaque. */
export type MeanAlphas = [base: number, blend: number];

/** A share of a texture below this is not seen. */
const LEAST_SHARE = 2 / 255;

export function meanAlphaOf(pixels: RgbaImage | undefined): number {
  if (!pixels) return 1;
  let sum = 0;
  for (let at = 3; at < pixels.data.length; at += 4) sum += pixels.data[at];
  return sum / 255 / (pixels.data.length / 4);
}

/** The indices of each pass. `values` are the vertices' samples. */
export function splitIntoPasses(
  indices: Uint32Array,
  values: Float32Array,
  alphas?: MeanAlphas,
): Record<Pass, number[]> {
  const passes: Record<Pass, number[]> = { base: [], blend: [], overlay: [] };
  for (let at = 0; at < indices.length; at += 3) {
    const corners = [indices[at], indices[at + 1], indices[at + 2]];
    const isFull = (channel: number): boolean =>
      corners.every((vertex) => values[vertex * CHANNELS + channel] > 1 - LEAST_SHARE);
    const isAllBlend = isFull(BLEND) && (!alphas || isFull(BLEND_ALPHA));
    passes[isAllBlend ? 'blend' : 'base'].push(...corners);
    if (!isAllBlend && corners.some((vertex) => values[vertex * CHANNELS + BLEND] >= LEAST_SHARE))
      passes.overlay.push(...corners);
  }
  return passes;
}

/** A vertex's alpha in a pass. The overlay's texture is opaque, and the others keep their own alpha. */
export function alphaIn(pass: Pass, values: Float32Array, vertex: number, alphas?: MeanAlphas): number {
  const share = values[vertex * CHANNELS + BLEND];
  if (!alphas || pass === 'blend') return pass === 'overlay' ? share : 1;
  const [base, blend] = alphas;
  const whole = base + (blend - base) * values[vertex * CHANNELS + BLEND_ALPHA];
  if (pass === 'overlay') return whole * share;
  // What the overlay leaves to cover, of what shows through it.
  const alpha = (whole * (1 - share)) / ((1 - whole * share) * base);
  return Number.isFinite(alpha) ? Math.min(1, alpha) : 1;
}
