import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readPak, writePak } from '../../../src/formats/painkiller/index.js';
import { check, convert, extract, inspect, memoryFiles, pack } from '../../../src/index.js';
import { detectFormat } from '../../../src/pipeline/detect.js';
import { filesIn, ROOT, relicmesh, scratchFolder } from '../../support/command.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, refusalOf, sourceOf } from '../../support/scenes.js';
import { ani, bytes, imageFile, itemDat, mpk, mpkMesh, pak, patched, pkmdl, run, text, u32 } from './fixtures.js';
import { loadFrom, materialOf, pathsOf } from './helpers.js';

const MAPS: [string, Uint8Array?][] = [
  ['Maps/MOPPCode/arena.mpk/'],
  ['Maps/arena.mpk', mpk(mpkMesh('floor', [run(0, 2, 'wall')]))],
  ['Maps/sky.mpk', mpk(mpkMesh('dome', []))],
  ['Textures/Levels/arena/wall.dds', await imageFile('dds')],
];
const MOD = pak([['Levels/DM_A/DM_A.CLevel', text('o.Map = "Arena.mpk"\r\no.SkyDome.Map = "sky.mpk"')], ...MAPS]);

describe('the document', () => {
  test('of a stored archive is as the layout says', () => {
    // "a/" is XORed with 6 and 8, and "a/b" with 10, 12 and 14.
    const directory = bytes(u32(2), u32(2), [0x67, 0x27], u32(5, 0, 0), u32(3), [0x6b, 0x23, 0x6c], u32(5, 2, 2));
    const file = bytes([0], u32(7), [0x68, 0x69], directory);
    const document = {
      isCompressed: false,
      entries: [
        { name: 'a/', data: bytes() },
        { name: 'a/b', data: text('hi') },
      ],
    };
    expect(readPak(file)).toEqual(document);
    expect(writePak(document)).toEqualBytes(file);
  });

  test('survives writing and reading, with any names and data', () => {
    const name = fc.uint8Array({ maxLength: 200 }).map((codes) => `${String.fromCharCode(...codes)}.x`);
    const document = fc.record({
      isCompressed: fc.boolean(),
      entries: fc.array(fc.record({ name, data: fc.uint8Array() })),
    });
    fc.assert(fc.property(document, (given) => void expect(readPak(writePak(given))).toEqual(given)));
  });

  test('may have an empty file without a stream', () => {
    expect(readPak(pak([['empty.txt']])).entries).toEqual([{ name: 'empty.txt', data: bytes() }]);
  });

  const one = pak([['a', new Uint8Array(1000)]]);
  test.each([
    ['cut short', one.subarray(0, -1), 'FILE_CUT_SHORT'],
    ['with data outside it', patched(one, -12, u32(9999)), 'OFFSET_OUT_OF_RANGE'],
    ['with a damaged stream', patched(one, 9, [0xff]), 'BAD_COMPRESSED_DATA'],
    ['with more data than it says', patched(one, -8, u32(10)), 'BAD_COMPRESSED_DATA'],
    ['with less data than it says', patched(one, -8, u32(1001)), 'PK_BAD_FIELD'],
    ['with a size past the limit', patched(one, -8, u32(2 ** 31)), 'LIMIT_EXCEEDED'],
  ])('is refused %s', async (_, file, code) => {
    expect((await refusalOf(() => readPak(file))).code).toBe(code);
    expect(codesOf(await check(file, { path: 'a.pkm' }))).toEqual([code]);
  });

  test('is refused if it is a ZIP, which the other commands open as one', async () => {
    const file = text('PK\x03\x04');
    expect((await refusalOf(() => readPak(file))).code).toBe('PK_BAD_FIELD');
    expect(codesOf(await check(file, { path: 'a.pkm' }))).toEqual(['ZIP_DAMAGED']);
  });

  test('is rewritten with its own streams', async () => {
    expect((await convert(MOD, 'b.pkm', { path: 'a.pkm' })).files[0].bytes).toEqualBytes(MOD);
  });
});

describe('as a source of models', () => {
  test("it gives the level file's map, with its textures", async () => {
    const { scene } = await loadFrom({ 'mod.pkm': MOD });
    expect(materialOf(scene, 'floor').textures.baseColor.image.path).toBe('Textures/Levels/arena/wall.dds');
    expect(await inspect(MOD, { path: 'mod.pkm' })).toMatchObject({
      format: 'pkm',
      models: ['Levels/DM_A/DM_A.CLevel', 'Maps/arena.mpk', 'Maps/sky.mpk'],
      details: { files: 4, folders: 1 },
    });
  });

  test('it needs a choice where no level file makes one', async () => {
    const files = { 'mod.pkm': pak(MAPS) };
    expect((await refusalOf(() => loadFrom(files))).code).toBe('SELECT_AMBIGUOUS');
    expect((await loadFrom(files, undefined, { select: 'SKY' })).scene.roots[0].name).toBe('dome');
  });
});

describe('extract and pack', () => {
  test.each([true, false])("give the game's order and keep empty folders (compressed: %s)", async (isCompressed) => {
    const names = ['a/', 'a/B', 'a/c', 'a/_d', 'e/', 'e/f/', 'É'];
    const entries = names.map((name) => ({ name, data: name.endsWith('/') ? bytes() : text(name) }));
    const file = writePak({ isCompressed, entries });
    const { files } = await extract(file, 'out', { path: 'a.pkm' });
    expect(pathsOf(files)).toEqual(['out/relicmesh.json', 'out/a/B', 'out/a/c', 'out/a/_d', 'out/É']);
    expect((await pack('out', 'b.pkm', { files: sourceOf(files) })).files[0].bytes).toEqualBytes(file);
  });

  test.each(['../up', 'a\\..\\..\\up', '/root', 'C:/drive', '../folder/'])('refuse the entry %s', async (name) => {
    expect((await refusalOf(() => extract(pak([[name, text('x')]]), 'out'))).code).toBe('UNSAFE_PATH');
  });

  test('take the later of two namesakes, with a warning', async () => {
    const { files, diagnostics } = await extract(
      pak([
        ['a', text('1')],
        ['A', text('2')],
      ]),
      'out',
    );
    expect([files.slice(1), codesOf(diagnostics)]).toEqual([
      [{ path: 'out/A', bytes: text('2') }],
      ['PK_ENTRY_SKIPPED'],
    ]);
  });

  const manifest = (content: object) => text(JSON.stringify({ format: 'pkm', version: 1, ...content }));
  test.each([
    [{ 'in/門': bytes() }, 'PK_ENTRY_NAME_UNUSABLE'],
    [{ 'in/a': bytes(), 'in/A': bytes() }, 'PK_ENTRY_NAME_UNUSABLE'],
    [{ 'in/relicmesh.json': manifest({ compressed: 'yes' }) }, 'BAD_JSON'],
    [{ 'in/relicmesh.json': manifest({ emptyFolders: ['../up'] }) }, 'BAD_JSON'],
  ])('refuse a folder that cannot be packed (%#)', async (files, code) => {
    expect((await refusalOf(() => pack('in', 'a.pkm', { files: memoryFiles(files) }))).code).toBe(code);
  });
});

test('each format is told by its content, and nothing else is claimed', async () => {
  const own = [mpk(mpkMesh('m', [])), itemDat('m'), pkmdl([], []), ani(1, {}), MOD];
  expect(own.map((file) => detectFormat(file)?.id)).toEqual(['mpk', 'dat', 'pkmdl', 'ani', 'pak']);
  const others = [
    bytes(),
    new Uint8Array(64),
    text('skeletons in the cupboard'),
    u32(0xdeafbabe, 1, 2, 3),
    await imageFile('tga'),
  ];
  expect(others.map((file) => detectFormat(file, 'a.dat'))).toEqual(others.map(() => undefined));
});

describe('the command', () => {
  test('takes the example out of its archive, through a GLB and back in', async () => {
    const example = readFileSync(join(ROOT, 'examples/painkiller/chapel.pkm'));
    const folder = scratchFolder({ 'chapel.pkm': example });
    const steps = [
      'convert chapel.pkm -o chapel.glb --strict',
      'extract chapel.pkm -o mod',
      'convert chapel.glb -o mod/Levels/Chapel/Chapel.CLevel --strict',
      'convert chapel.glb -o mod/Maps/chapel.mpk',
      'check mod --strict',
      'pack mod -o again.pkm',
    ];
    for (const step of steps) expect(relicmesh(folder, ...step.split(' '))).toMatchObject({ status: 0 });
    expect((await expectValidGlb(readFileSync(join(folder, 'chapel.glb')))).images).toHaveLength(11);
    expect(readFileSync(join(folder, 'again.pkm'))).toEqualBytes(example);
  });

  test('converts every model of an archive into a folder', () => {
    const folder = scratchFolder({ 'mod.pkm': MOD });
    expect(relicmesh(folder, 'convert', 'mod.pkm', '-o', 'out/').status).toBe(0);
    expect(filesIn(join(folder, 'out'))).toEqual(['Levels/DM_A/DM_A.glb', 'Maps/arena.glb', 'Maps/sky.glb']);
  });
});
