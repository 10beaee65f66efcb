import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readArc, readLz, writeArc, writeLz } from '../../../src/formats/gma/index.js';
import { convert, extract, load, memoryFiles, pack } from '../../../src/index.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { refusalOf, sourceOf } from '../../support/scenes.js';
import { ARC, GMA, gmaOf, hex, join, layer, layeredModel, TPL, text, zeros } from './fixtures.js';

const MODEL = gmaOf(layeredModel([layer(0x14, 0, 0)]));

describe('.lz', () => {
  // Two literals, five bytes from where they entered the ring, and three of the zeros that the ring starts with.
  const STREAM = '0a000000  03 61 62 eef2 0000';

  test.each([
    ['smb', hex(`0f000000 ${STREAM}`)],
    ['fzero', hex(`07000000 ${STREAM}`)],
    ['fzero', join(hex(`07000000 ${STREAM}`), zeros(17))],
  ])('the header of %s is told by its size', (variant, bytes) => {
    expect(readLz(bytes)).toEqual({ variant, content: text('abababa\0\0\0') });
  });

  test('anything comes back, under either header', () => {
    const pieces = fc.array(fc.tuple(fc.uint8Array({ max: 3 }), fc.nat(300)));
    fc.assert(
      fc.property(pieces, fc.constantFrom('smb', 'fzero'), (runs, variant) => {
        const content = join(runs.map(([bytes, times]) => Array(times).fill(bytes)));
        const again = readLz(writeLz({ variant, content }));
        expect(again.variant).toBe(variant);
        expect(again.content).toEqualBytes(content);
      }),
    );
  });

  test('content longer than the ring comes back, whatever the distance of its matches', () => {
    const run = (i: number) =>
      Array.from({ length: 1 + (i % 41) }, (_, at) => (i * i * 31 + (at % (1 + (i % 13))) * 57) % 251);
    const content = Uint8Array.from(Array.from({ length: 2000 }, (_, i) => run(i)).flat());
    expect(readLz(writeLz({ variant: 'smb', content })).content).toEqualBytes(content);
  });

  test('matches are as long as they can be', () => {
    expect(writeLz({ variant: 'smb', content: zeros(144) })).toHaveLength(8 + 17);
  });

  test.each([
    ['a size that no stream could give', hex('0f000000 ffffff7f 03 6162 eef2 0000'), {}, 'LZ_BAD_HEADER'],
    ['a stream that ends too soon', hex('0d000000 0a000000 03 6162 eef2'), {}, 'BAD_COMPRESSED_DATA'],
    ['content past the limit', hex(`0f000000 ${STREAM}`), { limits: { maxBytes: 9 } }, 'LIMIT_EXCEEDED'],
  ])('%s is refused', async (_, bytes, options, code) => {
    expect((await refusalOf(() => readLz(bytes, options))).code).toBe(code);
  });

  test('a model and its TPL are packed and unpacked together', async () => {
    const { files } = await convert('a.gma', 'p/b.gma.lz', {
      files: memoryFiles({ 'a.gma': GMA, 'a.tpl': TPL }),
      game: 'fzero',
    });
    expect(files.map(({ path, bytes }) => [path, readLz(bytes).variant])).toEqual([
      ['p/b.gma.lz', 'fzero'],
      ['p/b.tpl.lz', 'fzero'],
    ]);
    const plain = await convert('p/b.gma.lz', 'c.gma', { files: sourceOf(files) });
    expect(plain.files).toEqual([
      { path: 'c.gma', bytes: GMA },
      { path: 'c.tpl', bytes: TPL },
    ]);
  });
});

describe('U8', () => {
  test('is read as its tree says, and written back', () => {
    const document = readArc(ARC);
    expect(document.entries).toEqual([
      { path: 'dir', data: null },
      { path: 'dir/b.x', data: text('one') },
      { path: 'a.y', data: text('hi') },
    ]);
    expect(writeArc(structuredClone(document))).toEqualBytes(ARC);
  });

  test('extract and pack keep the order of entries, and the header of an .lz', async () => {
    const files = memoryFiles({ 'a.arc.lz': writeLz({ variant: 'fzero', content: ARC }) });
    const packed = await pack('dir', 'b.arc.lz', {
      files: sourceOf((await extract('a.arc.lz', 'dir', { files })).files),
    });
    expect(readLz(packed.files[0].bytes)).toEqual({ variant: 'fzero', content: ARC });
  });

  test('a model finds its TPL inside', async () => {
    const archive = writeArc({
      entries: [
        { path: './car/a_02.gma', data: MODEL },
        { path: './car/a.tpl', data: TPL },
      ],
    });
    const { scene } = await load(archive, { select: 'a_02' });
    expect(scene.roots[0].mesh.primitives[0].material.textures.baseColor.image.pixels.width).toBe(4);
  });

  test('a name that leads outside the folder, and a folder that outgrows its parent, are refused', async () => {
    const outside = writeArc({ entries: [{ path: '../a', data: text('a') }] });
    expect((await refusalOf(() => extract(outside, 'dir'))).code).toBe('UNSAFE_PATH');
    expect((await refusalOf(() => readArc(ARC.with(0x37, 9)))).code).toBe('ARC_DAMAGED');
  });
});

test('the command goes to glTF and back into the game folder, leaving the TPL alone', () => {
  const packed = writeLz({ variant: 'fzero', content: TPL });
  const folder = scratchFolder({
    'game/a.gma.lz': writeLz({ variant: 'fzero', content: MODEL }),
    'game/a.tpl.lz': packed,
  });
  expect(relicmesh(folder, 'convert', 'game/a.gma.lz', '-o', 'a.glb').status).toBe(0);
  expect(relicmesh(folder, 'convert', 'a.glb', '-o', 'game/a.gma.lz')).toMatchObject({ status: 0, stderr: '' });
  expect(filesIn(folder)).toEqual(['a.glb', 'game/a.gma.lz', 'game/a.tpl.lz']);
  expect(readFileSync(`${folder}/game/a.tpl.lz`)).toEqualBytes(packed);
  expect(readLz(readFileSync(`${folder}/game/a.gma.lz`)).variant).toBe('fzero');
});
