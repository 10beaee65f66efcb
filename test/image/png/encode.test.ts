import { execFileSync } from 'node:child_process';
import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { afterEach, expect, test, vi } from 'vitest';
import { createRandom } from '../../../scripts/random.js';
import { encodePng } from '../../../src/image/png/encode.js';

const random = createRandom(7);
const word = () => Math.floor(random() * 2 ** 32);
const palette = Array.from({ length: 5 }, word);

const PATTERNS = {
  noise: word,
  flat: () => 0x80402010,
  palette: () => palette[Math.floor(random() * palette.length)],
  gradient: (x, y) => (x & 255) * 0x01000101 + (y & 255) * 0x10000,
  tiles: (x, y) => Math.imul((x % 70) * 31 + (y % 9), 0x9e3779b1),
  // Counts that halve from value to value would give codes longer than deflate allows.
  skewed: () => Math.clz32(word()) + (Math.clz32(word()) << 8) + (Math.clz32(word()) << 16) + (word() << 24),
};

function imageOf(width, height, pixelAt, isOpaque) {
  const words = new Int32Array(width * height).map(
    (_, at) => pixelAt(at % width, Math.floor(at / width)) | (isOpaque ? 0xff000000 : 0),
  );
  return { width, height, data: new Uint8Array(words.buffer) };
}

const readsBack = (png, { data }) => PNG.sync.read(Buffer.from(png)).data.equals(data);

afterEach(() => vi.unstubAllGlobals());

// One pixel; rows shorter than a vector; several bands; and rows longer than deflate's window.
const SIZES = [
  [1, 1],
  [1, 300],
  [3, 5],
  [87, 2],
  [401, 400],
  [11_000, 13],
];

test.each(Object.keys(PATTERNS))('pngjs and zlib read back the pixels of %s', async (name) => {
  for (const [width, height] of SIZES) {
    for (const isOpaque of [false, true]) {
      const image = imageOf(width, height, PATTERNS[name], isOpaque);
      const png = await encodePng(image);
      expect(readsBack(png, image), `${width} × ${height}`).toBe(true);
      // pngjs does not check the stream's Adler-32.
      expect(inflateSync(png.subarray(41, -16)).length).toBe((width * (png[25] === 6 ? 4 : 3) + 1) * height);
    }
  }
});

test('repeats are compressed, and noise hardly grows', async () => {
  const sizeOf = async (name) => (await encodePng(imageOf(256, 256, PATTERNS[name], false))).length / 256 ** 2;
  expect(await sizeOf('flat')).toBeLessThan(0.05);
  expect(await sizeOf('gradient')).toBeLessThan(0.1);
  expect(await sizeOf('tiles')).toBeLessThan(0.3);
  expect(await sizeOf('noise')).toBeLessThan(4.03);
});

test('the bytes do not depend on the images that came before', async () => {
  const image = imageOf(33, 9, PATTERNS.gradient, true);
  const first = await encodePng(image);
  for (const pixelAt of Object.values(PATTERNS)) {
    await encodePng(imageOf(33, 40, pixelAt, true));
    expect(await encodePng(image)).toEqual(first);
  }
});

test('a PNG is written where WebAssembly is not allowed', async () => {
  vi.resetModules();
  vi.stubGlobal('WebAssembly', undefined);
  const fresh = await import('../../../src/image/png/encode.js');
  for (const isOpaque of [false, true]) {
    const image = imageOf(7, 5, PATTERNS.noise, isOpaque);
    expect(readsBack(await fresh.encodePng(image), image)).toBe(true);
  }
});

test('the committed WebAssembly is what its source compiles to', () => {
  expect(() => execFileSync(process.execPath, ['scripts/build-wasm.js', '--check'])).not.toThrow();
});
