import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { createContext } from '../../src/core/context.js';
import { RunCache } from '../../src/core/files/cache.js';
import { SharedCache } from '../../src/core/shared-cache.js';
import { checksumOf, sharedImage, toWebImage } from '../../src/scene/materials/images.js';

function run(sharesPixels: boolean, shared?: SharedCache) {
  const context = { ...createContext(), cache: Object.assign(new RunCache(), { sharesPixels, shared }) };
  const made = [];
  const imageOf = (value: number, side = 2) => {
    const make = () => {
      made.push(value);
      return { width: side, height: side, data: new Uint8Array(side * side * 4).fill(value) };
    };
    return sharedImage('a.png', () => [value], make, context);
  };
  return { context, made, imageOf };
}

test("an image's alpha, checksum and PNG outlast its pixels, which are made again when they are read", async () => {
  const { context, made, imageOf } = run(true);
  const factsOf = async (image) => [image.alpha, checksumOf(image.pixels, context), await toWebImage(image, context)];
  const first = await factsOf(imageOf(100));
  expect(first.slice(0, 2)).toEqual(['blended', crc32(new Uint8Array(16).fill(100))]);
  // These push the first image's pixels out.
  for (const value of [1, 2, 3, 4]) imageOf(value, 1024);
  const again = imageOf(100);
  expect(await factsOf(again)).toEqual(first);
  expect(made).toEqual([100, 1, 2, 3, 4]);
  expect([...again.pixels.data]).toEqual(new Array(16).fill(100));
});

test('an image that one thread has made is not made on another', async () => {
  const memory = SharedCache.createMemory(2 ** 16);
  const threads = [run(true, new SharedCache(memory)), run(true, new SharedCache(memory))];
  const facts = [];
  for (const { context, imageOf } of threads) {
    const image = imageOf(100);
    facts.push([image.alpha, checksumOf(image.pixels, context), await toWebImage(image, context)]);
  }
  expect(facts[1]).toEqual(facts[0]);
  expect(threads.map(({ made }) => made)).toEqual([[100], []]);
});

test('pixels that a program may get are its own', () => {
  const { imageOf } = run(false);
  imageOf(100).pixels.data.fill(0);
  expect(imageOf(100).pixels.data[0]).toBe(100);
});
