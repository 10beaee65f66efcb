// What a lightmapped material puts on its surface at each place of the lightmap's UV set.
import { srgbToLinear } from '../../core/math/color.js';
import { clamp } from '../../core/math/vector.js';
import type { RgbaImage } from '../../image/rgba.js';
import type { Texture, Wrap } from '../types.js';

/** The numbers of a sample: linear red, green and blue, which may pass 1; then the blend layer's share of colour and of alpha. */
export const CHANNELS = 5;
export const BLEND = 3;
export const BLEND_ALPHA = 4;

/** A lightmap's scale applies to display values. Raised to this, it applies to linear ones. */
export const DISPLAY_GAMMA = 2.2;

const LINEAR = Float32Array.from({ length: 256 }, (_, level) => srgbToLinear(level / 255));
const AS_STORED = Float32Array.from({ length: 256 }, (_, level) => level / 255);

/** A mean error below this, in display values, is not seen. */
const TOLERANCE = 1.5 / 255;
const MOST_SAMPLES_ALONG = 6;

export interface DecodedTexture extends Texture {
  pixels: RgbaImage;
}

function wrapped(texel: number, size: number, wrap: Wrap): number {
  if (texel >= 0 && texel < size) return texel;
  if (wrap === 'clamp') return clamp(texel, 0, size - 1);
  const period = wrap === 'mirror' ? size * 2 : size;
  const place = ((texel % period) + period) % period;
  return place < size ? place : period - 1 - place;
}

/** Reads a texture as a graphics card does, with bilinear filtering. */
class Sampler {
  readonly color: Float64Array;
  /** From UVs to texels: two rows of three. */
  readonly #matrix: number[];

  constructor(
    private readonly texture: DecodedTexture,
    private readonly levels: Float32Array,
    channels: number,
  ) {
    this.color = new Float64Array(channels);
    const { width, height } = texture.pixels;
    const { offset = [0, 0], rotation = 0, scale = [1, 1] } = texture.transform ?? {};
    const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
    const across = [cosine * scale[0], sine * scale[1], offset[0]].map((value) => value * width);
    const down = [-sine * scale[0], cosine * scale[1], offset[1]].map((value) => value * height);
    this.#matrix = [...across, ...down].map((value) => (Number.isFinite(value) ? value : 0));
  }

  /** The length in texels of a step in UVs. */
  texelsOf(u: number, v: number): number {
    const m = this.#matrix;
    return Math.sqrt((m[0] * u + m[1] * v) ** 2 + (m[3] * u + m[4] * v) ** 2);
  }

  /** Sets `color`. */
  read(u: number, v: number): void {
    const { levels, texture, color } = this;
    const { width, height, data } = texture.pixels;
    const m = this.#matrix;
    const x = m[0] * u + m[1] * v + m[2] - 0.5;
    const y = m[3] * u + m[4] * v + m[5] - 0.5;
    const column = Math.floor(x);
    const row = Math.floor(y);
    const left = wrapped(column, width, texture.wrapU) * 4;
    const right = wrapped(column + 1, width, texture.wrapU) * 4;
    const top = wrapped(row, height, texture.wrapV) * width * 4;
    const bottom = wrapped(row + 1, height, texture.wrapV) * width * 4;
    const across = x - column;
    for (let k = 0; k < color.length; k++) {
      const above = levels[data[top + left + k]] * (1 - across) + levels[data[top + right + k]] * across;
      const below = levels[data[bottom + left + k]] * (1 - across) + levels[data[bottom + right + k]] * across;
      color[k] = above + (below - above) * (y - row);
    }
  }
}

/** The centres of the n² equal triangles that fill one, as the weights of its second and third corner. */
function centresOf(n: number): number[] {
  const weights: number[] = [];
  for (let i = 0; i < n; i++) {
    for (let j = 0; i + j < n; j++) {
      weights.push((i + 1 / 3) / n, (j + 1 / 3) / n);
      if (i + j < n - 1) weights.push((i + 2 / 3) / n, (j + 2 / 3) / n);
    }
  }
  return weights;
}

const CENTRES = Array.from({ length: MOST_SAMPLES_ALONG + 1 }, (_, n) => centresOf(Math.max(2, n)));

export class LightField {
  /** The last sample. */
  readonly value: Float64Array = new Float64Array(CHANNELS);
  readonly #lights: Sampler[];
  readonly #mask: Sampler | undefined;
  readonly #all: Sampler[];
  readonly #gain: number;
  readonly #corners = new Float64Array(CHANNELS * 3);

  /** The light is the product of `lights`, times `scale`. */
  constructor(lights: DecodedTexture[], scale: number, mask?: DecodedTexture, blendsAlpha = false) {
    this.#lights = lights.map((texture) => new Sampler(texture, LINEAR, 3));
    this.#mask = mask && new Sampler(mask, AS_STORED, blendsAlpha ? 4 : 3);
    this.#all = this.#mask ? [...this.#lights, this.#mask] : this.#lights;
    this.#gain = scale ** DISPLAY_GAMMA;
  }

  /** Whether it is the same everywhere, and so reads no UVs. */
  get isEven(): boolean {
    return this.#all.length === 0;
  }

  /** Sets `value` to what lies in the triangle of the vertices a, b and c, where b and c have the weights s and t. */
  sample(uvs: ArrayLike<number>, a: number, b: number, c: number, s: number, t: number): void {
    const u = uvs[a * 2] * (1 - s - t) + uvs[b * 2] * s + uvs[c * 2] * t;
    const v = uvs[a * 2 + 1] * (1 - s - t) + uvs[b * 2 + 1] * s + uvs[c * 2 + 1] * t;
    const { value } = this;
    value[0] = value[1] = value[2] = this.#gain;
    for (const light of this.#lights) {
      light.read(u, v);
      for (let k = 0; k < 3; k++) value[k] *= light.color[k];
    }
    const mask = this.#mask;
    mask?.read(u, v);
    value[BLEND] = mask ? (mask.color[0] + mask.color[1] + mask.color[2]) / 3 : 0;
    value[BLEND_ALPHA] = mask?.color[3] ?? 0;
  }

  #longestInTexels(uvs: ArrayLike<number>, a: number, b: number, c: number): number {
    let longest = 0;
    for (const sampler of this.#all) {
      const texels = (p: number, q: number): number =>
        sampler.texelsOf(uvs[p * 2] - uvs[q * 2], uvs[p * 2 + 1] - uvs[q * 2 + 1]);
      longest = Math.max(longest, texels(a, b), texels(b, c), texels(c, a));
    }
    return longest;
  }

  /** Pairs of s and t that cover a triangle evenly: more of them where it covers more texels. */
  placesIn(uvs: ArrayLike<number>, a: number, b: number, c: number): number[] {
    return CENTRES[Math.min(MOST_SAMPLES_ALONG, Math.ceil(this.#longestInTexels(uvs, a, b, c) / 3))];
  }

  /** The mean square by which a triangle would look wrong with only the samples at its corners; 0 if too little to see. */
  errorOf(uvs: ArrayLike<number>, a: number, b: number, c: number): number {
    if (this.#longestInTexels(uvs, a, b, c) <= 1) return 0;
    const { value } = this;
    const corners = this.#corners;
    for (let corner = 0; corner < 3; corner++) {
      this.sample(uvs, a, b, c, +(corner === 1), +(corner === 2));
      corners.set(value, corner * CHANNELS);
    }
    const places = this.placesIn(uvs, a, b, c);
    let sum = 0;
    for (let at = 0; at < places.length; at += 2) {
      const s = places[at];
      const t = places[at + 1];
      this.sample(uvs, a, b, c, s, t);
      for (let k = 0; k < CHANNELS; k++) {
        const drawn = corners[k] * (1 - s - t) + corners[CHANNELS + k] * s + corners[2 * CHANNELS + k] * t;
        // The root of a linear value is close to its display value.
        sum += k >= BLEND ? (drawn - value[k]) ** 2 / 4 : (Math.sqrt(drawn) - Math.sqrt(value[k])) ** 2 / 3;
      }
    }
    const error = sum / (places.length / 2);
    return error > TOLERANCE ** 2 ? error : 0;
  }
}
