import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readGma, writeGma } from '../../../src/formats/gma/index.js';
import { convert, inspect, load, memoryFiles, RelicmeshError } from '../../../src/index.js';
import { refusalOf } from '../../support/scenes.js';
import {
  BIG,
  GMA,
  GML,
  gmaOf,
  hex,
  join,
  LITTLE,
  modelHeader,
  padded,
  SHORT_EFFECTIVE_MODEL,
  SHORT_MODEL,
  SKIN_MODEL,
  shapeHeader,
  specSkinModel,
  squareModel,
  stitchingModel,
  text,
  zeros,
} from './fixtures.js';

const patched = (bytes: Uint8Array, at: number, patch: string) =>
  join(bytes.subarray(0, at), hex(patch), bytes.subarray(at + hex(patch).length));

const FILES = {
  'a GMA with an empty slot': GMA,
  'a GML with its names last': GML,
  "Deluxe's byte order": gmaOf(squareModel(LITTLE), 'thing', LITTLE),
  'a bare model': squareModel(),
  'a stitching model with four lists': gmaOf(stitchingModel()),
  "the games' skin layout": gmaOf(SKIN_MODEL),
  "the notes' skin layout": gmaOf(
    specSkinModel(
      [
        [0, 0, 0, 1],
        [1, 1, 0, 1],
        [2, 1, 0, 0.5],
      ],
      { poolOffset: 0x20 },
    ),
  ),
  'a 16-bit pool': gmaOf(SHORT_EFFECTIVE_MODEL),
  'no models': padded(hex('00000000 00000020')),
  'a signalling NaN for a normal': gmaOf(patched(squareModel(), 0xb0, '7f800001')),
  'names and models out of order, and a shared model': join(
    hex('00000003 00000040  000000e0 00000002  00000000 00000000  000000e0 00000003'),
    padded(text('a\0bc\0junk')),
    SHORT_MODEL,
    squareModel(),
  ),
  'junk in every unused field': join(
    gmaOf([
      patched(modelHeader({}), 0x30, '0102'),
      patched(shapeHeader({ lists: 0x41, sizes: [40, 7] }), 0x5e, '0304'),
    ]),
    hex('00 00 98 0000'),
    zeros(35),
    text('tail'),
  ),
};

test.each(Object.entries(FILES))('%s is written back byte for byte', (_, bytes) => {
  expect(writeGma(structuredClone(readGma(bytes)))).toEqualBytes(bytes);
});

test('fields are read from their places', () => {
  const { container, byteOrder, entries } = readGma(GMA);
  expect([container, byteOrder, entries.map(({ name }) => name)]).toEqual(['gma', 'big', ['square', '', 'short']]);
  expect(entries[1].model).toBeNull();
  const [absent, list] = entries[2].model.opaqueShapes[0].lists;
  expect([absent, list.commands]).toEqual([null, [{ zerosBefore: 1, opcode: 0x99, count: 3 }]]);
  expect([...list.vertices.position]).toEqual([0, 0, 0, 0, 1, 0, -2, 0, 0]);
  expect([...list.vertices.normal]).toEqual([0, 0, 1, 0, 0, 1, 0, 0, -1]);
  expect([...list.vertices.uv0]).toEqual([0, 0, 0, 0.5, -1, 0]);
});

test('a GML holds the same models', () => {
  const { container, unknown0c, entries } = readGma(GML);
  expect([container, unknown0c, entries[2].unknown0c]).toEqual(['gml', [1, 2, 3, 4, 5], 11]);
  expect(entries.map(({ name, model }) => ({ name, model }))).toEqual(readGma(GMA).entries);
});

test('GML and GMA turn into each other through the document', async () => {
  expect((await convert(GML, 'a.gma')).files[0].bytes).toEqualBytes(GMA);
  const [{ bytes }] = (await convert(GMA, 'a.bin', { to: 'gml' })).files;
  expect(bytes.subarray(0, 0x30)).toEqualBytes(join(BIG.u32(3, 0x50, 14), zeros(20), BIG.u32(0x60, 0x120, 0, 0)));
  expect(await inspect(bytes)).toMatchObject({
    format: 'gml',
    models: ['square', 'short'],
    details: { emptySlots: 1 },
  });
});

test('an edit takes effect, and offsets follow', () => {
  const document = readGma(GML);
  document.entries[0].name = 'a name that needs more room than there was';
  document.entries[2].model.opaqueShapes[0].lists[1].vertices.position[0] = 0.25;
  document.byteOrder = 'little';
  expect(readGma(writeGma(document)).entries).toEqual(document.entries);
});

test('names that end on a boundary get 32 more bytes', () => {
  const document = readGma(gmaOf(squareModel()));
  document.entries[0].name = 'fifteen_letters';
  expect(writeGma(document).subarray(4, 8)).toEqualBytes(BIG.u32(0x40));
});

test('a value that its field cannot hold is refused', async () => {
  const document = readGma(GMA);
  document.entries[2].model.opaqueShapes[0].lists[1].vertices.position[0] = 4;
  expect((await refusalOf(() => writeGma(document))).code).toBe('GMA_DOES_NOT_FIT');
});

describe('damage', () => {
  test.each([
    ["a Garry's Mod add-on", text('GMAD\x03 and so on'), 'GMA_BAD_HEADER', 0],
    ['a file cut short', GMA.subarray(0, 0x100), 'OFFSET_OUT_OF_RANGE', 0x20],
    ['a second model that is none', patched(GMA, 0x160, '00'), 'GMA_DAMAGED', 0x160],
    ['an unknown command', patched(GMA, 0xe1, '61'), 'GMA_DAMAGED', 0xe1],
    ['a strip that outruns its list', patched(GMA, 0xe2, '0006'), 'GMA_DAMAGED', 0xe4],
    ['too many shapes', patched(GMA, 0x5a, 'ffff'), 'COUNT_TOO_LARGE', 0x80],
    ['too many pool vertices', gmaOf(patched(SKIN_MODEL, 0xa0, '7f')), 'COUNT_TOO_LARGE', 0x140],
    ['a strip past the pool', gmaOf(patched(SKIN_MODEL, 0x28f, 'c0')), 'GMA_DAMAGED', 0x2ac],
  ])('%s is refused with its place', async (_, bytes, code, offset) => {
    expect(await refusalOf(() => readGma(bytes))).toMatchObject({ code, place: { offset } });
  });

  test('a changed file is refused, or else loads and is written back as it is', async () => {
    const change = fc.tuple(fc.nat(), fc.nat(255));
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.values(FILES)),
      fc.array(change, { maxLength: 3 }),
      async (file, changes) => {
        const bytes = file.slice();
        for (const [at, value] of changes) bytes[at % bytes.length] = value;
        try {
          await load('a.gma', { files: memoryFiles({ 'a.gma': bytes }) });
        } catch (error) {
          expect(error).toBeInstanceOf(RelicmeshError);
          return;
        }
        expect(writeGma(readGma(bytes))).toEqualBytes(bytes);
      },
    );
    await fc.assert(property, { numRuns: 500 });
  });
});
