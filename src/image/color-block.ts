// The 4 × 4 block of two 565 colours and 2-bit indices that DXT and the GameCube's CMPR share.
import { clamp } from '../core/math/vector.js';
import type { RgbaImage } from './rgba.js';

export interface ColorBlock {
  color0: number;
  color1: number;
  /** Two bits a pixel, the first pixel in the lowest. */
  indices: number;
}

/** How far index 2 lies from colour 0 towards colour 1 in a four-colour block. */
export const DXT_BLEND = 1 / 3;
export const CMPR_BLEND = 3 / 8;

export const OPAQUE = 0xff << 24;

/** Writes a 565 colour as RGBA at `at`. */
export function expand565(color: number, target: Uint8Array, at: number): void {
  const red = color >> 11;
  const green = (color >> 5) & 63;
  const blue = color & 31;
  target[at] = (red << 3) | (red >> 2);
  target[at + 1] = (green << 2) | (green >> 4);
  target[at + 2] = (blue << 3) | (blue >> 2);
  target[at + 3] = 255;
}

/** A 565 colour as red and blue, 0x00BB00RR. Both can then be blended in one sum. */
export function redBlueOf(color: number): number {
  const both = (color >> 11) | ((color & 31) << 16);
  return (both << 3) | ((both >> 2) & 0x70007);
}

export function greenOf(color: number): number {
  return ((color >> 3) & 0xfc) | ((color >> 9) & 3);
}

/** Paints the block at (left, top) from four colours and 2-bit indices, the first pixel's in the lowest bits. */
export function paintBlock(
  pixels: Int32Array,
  width: number,
  left: number,
  top: number,
  colors: Int32Array,
  indices: number,
): void {
  const columns = Math.min(4, width - left);
  for (let row = 0, at = top * width + left; row < 4 && at < pixels.length; row++, at += width) {
    const bits = indices >> (row * 8);
    if (columns < 4) for (let x = 0; x < columns; x++) pixels[at + x] = colors[(bits >> (2 * x)) & 3];
    else {
      pixels[at] = colors[bits & 3];
      pixels[at + 1] = colors[(bits >> 2) & 3];
      pixels[at + 2] = colors[(bits >> 4) & 3];
      pixels[at + 3] = colors[(bits >> 6) & 3];
    }
  }
}

export function pack565(red: number, green: number, blue: number): number {
  const quantize = (value: number, top: number): number => Math.round((clamp(value, 0, 255) * top) / 255);
  return (quantize(red, 31) << 11) | (quantize(green, 63) << 5) | quantize(blue, 31);
}

/** Copies the 16 RGBA pixels at (left, top) into `block`, repeating the image's edge where they overhang. */
export function readBlockPixels(
  { width, height, data }: RgbaImage,
  left: number,
  top: number,
  block: Uint8Array,
): void {
  for (let pixel = 0; pixel < 16; pixel++) {
    const at = (Math.min(top + (pixel >> 2), height - 1) * width + Math.min(left + (pixel & 3), width - 1)) * 4;
    for (let channel = 0; channel < 4; channel++) block[pixel * 4 + channel] = data[at + channel];
  }
}

/** Fits colour blocks: it starts along the colours' main axis, then moves the ends by least squares. */
export class ColorBlockFitter {
  /** The pixels to fit, as RGBA. Fill it with `readBlockPixels`, then call `fit`. */
  readonly pixels = new Uint8Array(64);
  readonly #ends = new Float64Array(6);
  readonly #palette = new Uint8Array(8);
  readonly #shares: { opaque: number[]; cutout: number[] };
  /** One bit for each pixel that is to be clear. */
  #clear = 0;
  #error = 0;

  constructor(blend: number) {
    this.#shares = { opaque: [0, 1, blend, 1 - blend], cutout: [0, 1, 0.5] };
  }

  /** With `keepsCutout`, pixels below half alpha take the clear index of a three-colour block. */
  fit(keepsCutout: boolean): ColorBlock {
    this.#clear = 0;
    for (let pixel = 0; keepsCutout && pixel < 16; pixel++) {
      if (this.pixels[pixel * 4 + 3] < 128) this.#clear |= 1 << pixel;
    }
    if (this.#clear === 0xffff) return { color0: 0, color1: 0, indices: 0xffffffff };
    const shares = this.#clear ? this.#shares.cutout : this.#shares.opaque;
    this.#startAlongMainAxis();
    let best = this.#quantize(shares);
    for (let round = 0; round < 2 && this.#error > 0 && this.#solveEnds(best.indices, shares); round++) {
      const errorBefore = this.#error;
      const next = this.#quantize(shares);
      if (this.#error >= errorBefore) break;
      best = next;
    }
    return best;
  }

  #startAlongMainAxis(): void {
    const { pixels } = this;
    const first = 31 - Math.clz32(~this.#clear & 0xffff);
    // The pixel farthest from any pixel, and the one farthest from that, span the main axis closely enough.
    const start = this.#farthestFrom(first * 4);
    const end = this.#farthestFrom(start);
    for (let channel = 0; channel < 3; channel++) {
      this.#ends[channel] = pixels[start + channel];
      this.#ends[3 + channel] = pixels[end + channel];
    }
  }

  #farthestFrom(origin: number): number {
    const { pixels } = this;
    let farthest = origin;
    for (let at = 0, most = 0; at < 64; at += 4) {
      if (this.#clear & (1 << (at >> 2))) continue;
      const red = pixels[at] - pixels[origin];
      const green = pixels[at + 1] - pixels[origin + 1];
      const blue = pixels[at + 2] - pixels[origin + 2];
      const distance = red * red + green * green + blue * blue;
      if (distance > most) {
        most = distance;
        farthest = at;
      }
    }
    return farthest;
  }

  /** Rounds the ends to 565, orders them as the block's mode demands, and gives each pixel its nearest index. */
  #quantize(shares: number[]): ColorBlock {
    const { pixels } = this;
    const ends = this.#ends;
    const palette = this.#palette;
    const a = pack565(ends[0], ends[1], ends[2]);
    const b = pack565(ends[3], ends[4], ends[5]);
    const color0 = this.#clear ? Math.min(a, b) : Math.max(a, b);
    const color1 = a + b - color0;
    expand565(color0, palette, 0);
    expand565(color1, palette, 4);
    const spanRed = palette[4] - palette[0];
    const spanGreen = palette[5] - palette[1];
    const spanBlue = palette[6] - palette[2];
    const span = spanRed * spanRed + spanGreen * spanGreen + spanBlue * spanBlue;
    let indices = 0;
    let total = 0;
    for (let pixel = 0; pixel < 16; pixel++) {
      let chosen = 3;
      if (!(this.#clear & (1 << pixel))) {
        const red = pixels[pixel * 4] - palette[0];
        const green = pixels[pixel * 4 + 1] - palette[1];
        const blue = pixels[pixel * 4 + 2] - palette[2];
        const along = red * spanRed + green * spanGreen + blue * spanBlue;
        let least = 0;
        chosen = 0;
        for (let index = 1; index < shares.length; index++) {
          const change = shares[index] * (shares[index] * span - 2 * along);
          if (change < least) {
            least = change;
            chosen = index;
          }
        }
        total += red * red + green * green + blue * blue + least;
      }
      indices |= chosen << (2 * pixel);
    }
    this.#error = total;
    return { color0, color1, indices: indices >>> 0 };
  }

  /** Sets the ends that suit these indices best. False when the indices do not decide them. */
  #solveEnds(indices: number, shares: number[]): boolean {
    const sums = this.#ends.fill(0);
    let startStart = 0;
    let startEnd = 0;
    let endEnd = 0;
    for (let pixel = 0; pixel < 16; pixel++) {
      if (this.#clear & (1 << pixel)) continue;
      const end = shares[(indices >>> (2 * pixel)) & 3];
      const start = 1 - end;
      startStart += start * start;
      startEnd += start * end;
      endEnd += end * end;
      for (let channel = 0; channel < 3; channel++) {
        sums[channel] += start * this.pixels[pixel * 4 + channel];
        sums[3 + channel] += end * this.pixels[pixel * 4 + channel];
      }
    }
    const determinant = startStart * endEnd - startEnd * startEnd;
    if (determinant < 1e-6) return false;
    for (let channel = 0; channel < 3; channel++) {
      const towardsStart = sums[channel];
      const towardsEnd = sums[3 + channel];
      sums[channel] = (towardsStart * endEnd - towardsEnd * startEnd) / determinant;
      sums[3 + channel] = (towardsEnd * startStart - towardsStart * startEnd) / determinant;
    }
    return true;
  }
}
