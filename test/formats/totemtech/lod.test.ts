import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Names } from '../../../src/formats/totemtech/document/names.js';
import { ANIMATION_SYMBOLS, readDgc, writeDgc } from '../../../src/formats/totemtech/index.js';
import { describeLod } from '../../../src/formats/totemtech/rules/lod-details.js';
import { lodFromJson, lodToJson } from '../../../src/formats/totemtech/rules/lod-json.js';
import { check } from '../../../src/index.js';
import { openInput } from '../../../src/pipeline/input.js';
import { refusalOf } from '../../support/scenes.js';
import { archive, f32, idOf, LEVEL, levelWith, lod, u32 } from './bytes.js';
import { filesOf, messagesOf, resourcesIn } from './support.js';

const SHAPES =
  'sphere sphere cylinder box sphere cylinder box sphere cylinder box sphere cylinder box sphere sphere sphere sphere'.split(
    ' ',
  );
const readLod = (fields) => resourcesIn(readDgc(archive([['LOD', 'A', lod(fields)]])))[0];
const entry = (symbol: number, name: string) => ({ symbol, id: idOf(name) });

/** A slot as [what the document has, its fields in the file]. */
function anySlot(shape: string, number: number) {
  const floats = fc.array(fc.float(), { minLength: 19, maxLength: 19 });
  return fc.tuple(floats, fc.integer()).map(([f, word]) => {
    const [sphere, junk] = [{ center: f.slice(0, 3), radius: f[3] }, word >>> 0];
    if (number === 15) return [{ ...sphere, index: word }, [f32(...f.slice(0, 4)), u32(word)]];
    if (shape === 'sphere') return [sphere, f32(...f.slice(0, 4))];
    if (shape === 'box') return [{ matrix: f.slice(0, 16), halfExtents: f.slice(16), junk }, [f32(...f), u32(junk)]];
    const cylinder = { base: f.slice(0, 3), height: f[3], axis: f.slice(4, 7), junk, radius: f[7] };
    return [cylinder, [f32(...f.slice(0, 7)), u32(junk), f32(f[7])]];
  });
}

const anyName = fc.stringMatching(/^[A-Z]{1,8}$/);
const anyTable = fc.array(fc.tuple(fc.oneof(fc.nat(200), fc.nat()), anyName), { maxLength: 4 });
const anyLod = fc.record({
  slots: fc.tuple(...SHAPES.map((shape, index) => fc.option(anySlot(shape, index + 1), { freq: 2 }))),
  parts: fc.array(anyName, { maxLength: 3 }),
  animations: anyTable,
  sounds: anyTable,
});

describe.each([
  [0, 'big'],
  [0, 'little'],
  [2, 'big'],
  [2, 'little'],
])('a LOD of subtype %i, %s-endian', (subtype, order) => {
  test('reads as it was spelt, and comes back through the document and through JSON', () => {
    const seen = new Set();
    fc.assert(
      fc.property(anyLod, ({ slots, parts, animations, sounds }) => {
        const spelt = Object.fromEntries(slots.map((slot, index) => [index + 1, slot?.[1]]));
        const tables = subtype === 2 ? [animations, sounds] : [sounds];
        const bytes = archive(
          [['LOD', 'A', lod({ subtype, flags: subtype * 64, slots: spelt, parts, tables })]],
          order,
        );
        const document = readDgc(bytes);
        const [resource] = resourcesIn(document);
        expect(resource.data).toEqual({
          header: expect.objectContaining({ kind: 5, subtype }),
          slots: Object.fromEntries(slots.map((slot, index) => [SHAPES[index] + (index + 1), slot?.[0]])),
          unknown18: [12.5, 40],
          flags: subtype * 64,
          parts: parts.map(idOf),
          animations: subtype === 2 ? animations.map((pair) => entry(...pair)) : undefined,
          sounds: sounds.map((pair) => entry(...pair)),
        });
        expect(writeDgc(document)).toEqualBytes(bytes);
        const json = JSON.parse(JSON.stringify(lodToJson(resource.data, new Names())));
        resource.data = lodFromJson(json, resource.data, new Names());
        expect(writeDgc(document)).toEqualBytes(bytes);
        for (const [index, slot] of slots.entries()) seen.add(`${index} ${slot !== null}`);
      }),
    );
    expect(seen.size).toBe(2 * 17);
  });
});

describe('the tables', () => {
  const [first, second] = [[[1, 'X']], [[2, 'Y']]];
  const two = { animations: [entry(1, 'X')], sounds: [entry(2, 'Y')] };
  const one = { animations: undefined, sounds: [entry(1, 'X')] };

  test.each([
    ["the game's rule, two", 0, 128, [first, second], two],
    ["the game's rule, one", 2, 0, [first], one],
    ["the specification's rule, two", 2, 0, [first, second], two],
    ["the specification's rule, one", 0, 128, [first], one],
  ])('are read and rewritten by %s', (_, subtype, flags, tables, expected) => {
    const bytes = archive([['LOD', 'A', lod({ subtype, flags, tables })]]);
    expect(readLod({ subtype, flags, tables }).data).toMatchObject(expected);
    expect(writeDgc(readDgc(bytes))).toEqualBytes(bytes);
  });

  test('that fit neither rule are neither read nor written', async () => {
    expect(readLod({ tables: [first, second] }).type).toBe('opaque');
    const document = readDgc(archive([['LOD', 'A', lod()]]));
    resourcesIn(document)[0].data.animations = [];
    expect(await refusalOf(() => writeDgc(document))).toMatchObject({ place: { field: 'animations' } });
  });
});

test('a presence byte other than 1 is kept', () => {
  const bytes = archive([['LOD', 'A', lod()]]);
  bytes[0x814 + 100 + 15] = 0xff;
  expect(resourcesIn(readDgc(bytes))[0].data.slots.sphere16).toEqual({
    center: [0, 0, 0],
    radius: 1,
    presenceByte: 0xff,
  });
  expect(writeDgc(readDgc(bytes))).toEqualBytes(bytes);
});

test('the animation symbols have their numbers', () => {
  const numbers = {
    Default: 0,
    Wait05: 10,
    Walk02: 13,
    Jump: 21,
    Attack09: 40,
    ChopWndup: 59,
    TalkStd: 79,
    Glide: 109,
    JfCompress: 126,
    Fly: 148,
    Misc: 152,
    TalkHold02: 186,
  };
  expect(Object.keys(numbers).map((name) => ANIMATION_SYMBOLS.indexOf(name))).toEqual(Object.values(numbers));
  expect(new Set(ANIMATION_SYMBOLS).size).toBe(187);
});

describe('check', () => {
  const sizes = { sphere: 4, cylinder: 9, box: 20 };
  const slot = (number: number) => ({ [number]: f32(...new Array(sizes[SHAPES[number - 1]]).fill(0)) });
  const withSlots = (...numbers: number[]) => ({ slots: Object.assign(slot(16), ...numbers.map(slot)) });
  const indexed = (index: number) => ({ slots: { ...slot(16), 15: [f32(0, 0, 0, 1), u32(index)] } });
  const animated = { subtype: 2, flags: 128, tables: [[], []] };
  const departuresOf = async (fields) =>
    messagesOf(
      await check('L.DGC', { files: filesOf(levelWith(['LOD', 'A.TLOD', lod(fields)])) }),
      'TOTEM_LOD_DEPARTS',
    );

  test.each([
    ...[6, 9, 12, 13].map((number) => [`slot ${number} is set, and should always be empty`, withSlots(number)]),
    ...[2, 11, 17].map((number) => [`slot ${number} is set in subtype 0`, withSlots(number)]),
    ...[7, 10].map((number) => [`slot ${number} is set in subtype 2`, { ...animated, ...withSlots(number) }]),
    ['slot 16 is empty', { slots: {} }],
    ['slot 15 is 7', indexed(7)],
    ['slot 15 is -1', { ...animated, ...indexed(-1) }],
    ['flags are 1', { flags: 1 }],
    ['subtype is 1', { subtype: 1 }],
    ['0 parts', { parts: [] }],
    ['2 parts', { parts: ['TRI.TMESH', 'TRI.TMESH'] }],
    ['expect different tables', { ...animated, flags: 0 }],
  ])('reports: %s', async (words, fields) => {
    expect(await departuresOf(fields)).toEqual([expect.stringContaining(words)]);
  });

  test('passes all that the specification allows', async () => {
    const allowed = [
      withSlots(1, 3, 4, 5, 7, 8, 10, 14),
      indexed(-1),
      ...[withSlots(1, 2, 3, 4, 5, 8, 11, 14, 17), indexed(0), indexed(7)].map((slots) => ({ ...animated, ...slots })),
    ];
    for (const fields of allowed) expect(await departuresOf(fields)).toEqual([]);
  });
});

describe('describeLod', () => {
  const detailsOf = async (records, name: string) => {
    const { document, job } = await openInput('L.DGC', { files: filesOf(records) });
    return describeLod(document, name, job);
  };

  test('gives slots, parts, animations and playable sounds', async () => {
    const details = await detailsOf(LEVEL, 'flag.tlod');
    expect(details).toMatchObject({
      slots: [{ number: 16, shape: 'sphere', values: { center: [0, 0, 0], radius: 1 } }],
      parts: [{ name: 'FLAG.TSKIN', type: 'SKIN' }],
      animations: [
        { symbolName: 'Jump', clip: 'RISE', seconds: 2 },
        { symbolName: 'Wait', clip: 'BEND' },
        { clip: 'BEND' },
      ],
      sounds: [{ symbol: 3, name: 'POP.TSOUND', seconds: 14 / 8000 }],
    });
    const wav = Buffer.from(details.sounds[0].wav);
    expect(wav.subarray(0, 44).toString('hex')).toBe(
      '524946464000000057415645666d74201000000001000100401f0000803e000002001000646174611c000000',
    );
    const samples = Array.from({ length: 14 }, (_, index) => wav.readInt16LE(44 + 2 * index) / 2048);
    expect(samples).toEqual([0, 1, 1, 2, 2, 3, -1, -8, 0, 0, 0, 0, 0, 7]);
  });

  test('labels the entries of a lone table by what they name', async () => {
    const records = levelWith([
      'LOD',
      'A.TLOD',
      lod({
        tables: [
          [
            [1, 'BEND.TANIM'],
            [2, 'POP.TSOUND'],
          ],
        ],
      }),
    ]);
    expect(await detailsOf(records, 'A.TLOD')).toMatchObject({
      animations: [{ clip: 'BEND' }],
      sounds: [{ symbol: 2 }],
    });
  });

  test.each(['TRI.TMESH', 'NOTHING'])('is undefined for %s', async (name) => {
    expect(await detailsOf(LEVEL, name)).toBeUndefined();
  });
});
