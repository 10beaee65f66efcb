/** Which bits of a little-endian pixel hold red, green, blue and alpha. */
export type ChannelMasks = [red: number, green: number, blue: number, alpha: number];

export const MASKS_555: ChannelMasks = [0x7c00, 0x3e0, 0x1f, 0];
export const MASKS_RGB: ChannelMasks = [0xff, 0xff00, 0xff0000, 0];
export const MASKS_BGR: ChannelMasks = [0xff0000, 0xff00, 0xff, 0];
export const MASKS_BGRA: ChannelMasks = [0xff0000, 0xff00, 0xff, 0xff000000];

export type RowDecoder = (source: Uint8Array, from: number, count: number, target: Uint8Array, to: number) => void;

/** A function that widens `count` packed pixels to RGBA. A channel with no mask is 0, or 255 for alpha. */
export function maskedRowDecoder(bytesPerPixel: number, masks: ChannelMasks): RowDecoder {
  const shifts = masks.map((mask) => (mask === 0 ? 0 : 31 - Math.clz32(mask & -mask)));
  const [redShift, greenShift, blueShift, alphaShift] = shifts;
  const [red, green, blue, alpha] = masks.map((mask, channel) => mask >>> shifts[channel]);
  const [redScale, greenScale, blueScale, alphaScale] = [red, green, blue, alpha].map((top) => (top ? 255 / top : 0));
  return (source, from, count, target, to) => {
    for (let at = from, out = to; out < to + count * 4; at += bytesPerPixel, out += 4) {
      let pixel = 0;
      for (let byte = 0; byte < bytesPerPixel; byte++) pixel |= source[at + byte] << (8 * byte);
      target[out] = ((pixel >>> redShift) & red) * redScale + 0.5;
      target[out + 1] = ((pixel >>> greenShift) & green) * greenScale + 0.5;
      target[out + 2] = ((pixel >>> blueShift) & blue) * blueScale + 0.5;
      target[out + 3] = alpha === 0 ? 255 : ((pixel >>> alphaShift) & alpha) * alphaScale + 0.5;
    }
  };
}

/** A function that looks up indices of 1 to 8 bits, packed from the top bit, in an RGBA palette. */
export function paletteRowDecoder(bits: number, palette: Uint8Array): RowDecoder {
  const top = (1 << bits) - 1;
  return (source, from, count, target, to) => {
    for (let x = 0; x < count; x++) {
      const entry = ((source[from + ((x * bits) >> 3)] >> (8 - bits - ((x * bits) & 7))) & top) * 4;
      for (let channel = 0; channel < 4; channel++) target[to + x * 4 + channel] = palette[entry + channel];
    }
  };
}

/** 256 entries of opaque black, for a file's colours to be written over. */
export function createPalette(): Uint8Array {
  return Uint8Array.from({ length: 1024 }, (_, at) => (at % 4 === 3 ? 255 : 0));
}

/** RGBA rows as blue, green, red and perhaps alpha, bottom row first, as BMP and TGA store them. */
export function toBottomUpBgr(data: Uint8Array, width: number, bytesPerPixel: number, rowSize: number): Uint8Array {
  const height = data.length / 4 / width;
  const rows = new Uint8Array(rowSize * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * width * 4, out = (height - 1 - y) * rowSize; x < width; x++, at += 4) {
      rows[out++] = data[at + 2];
      rows[out++] = data[at + 1];
      rows[out++] = data[at];
      if (bytesPerPixel === 4) rows[out++] = data[at + 3];
    }
  }
  return rows;
}
