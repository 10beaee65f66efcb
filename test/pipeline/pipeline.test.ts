// Options, archives and inputs, across the formats.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTpl, writeArc, writeLz } from '../../src/formats/gma/index.js';
import { readDat, readMpk, writeDat, writeMpk, writePak } from '../../src/formats/painkiller/index.js';
import { readDgc } from '../../src/formats/totemtech/index.js';
import { check, convert, detect, formats, inspect, load, loadDocument, openArchive, save } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { allNodes, summarizeScene } from '../../src/scene/index.js';
import { filesIn, ROOT, relicmesh, scratchFolder } from '../support/command.js';
import { sceneWith } from '../support/features.js';
import { codesOf, refusalOf, sourceOf } from '../support/scenes.js';

const files = diskFiles(join(ROOT, 'examples'));
const example = (path: string) => new Uint8Array(readFileSync(join(ROOT, 'examples', path)));
const REEF = 'totemtech/REEF.DGC';
const resourcesIn = (bytes) => readDgc(bytes).chunks.flatMap(({ resources }) => resources);
const saved = async (path: string) => (await save(sceneWith('singleSided'), path)).files[0].bytes;

describe('an option of another format', () => {
  test.each([
    [REEF, { gmaModel: 'skin' }],
    [REEF, { imageFormat: 'png' }],
    ['directx/koi.x', { textureFormat: 'rgba8' }],
    ['directx/koi.x', { select: 'nonsense' }],
    ['directx/koi.x', { scael: 2 }],
  ])('leaves a copy of %s as it is under %o, and is said to have no effect', async (path, options) => {
    const made = await convert(path, `out/${path}`, { files, ...options });
    expect(made.files[0].bytes).toEqualBytes((await convert(path, `out/${path}`, { files })).files[0].bytes);
    expect(made.diagnostics).toMatchObject([
      { code: 'OPTION_UNUSED', message: expect.stringContaining(Object.keys(options)[0]) },
    ]);
  });

  test('is noted once for a batch, and only if no input takes it', () => {
    const folder = scratchFolder({ 'in/a.x': example('directx/koi.x'), 'in/b.gma': example('gma/islet.gma') });
    const { stdout } = relicmesh(folder, 'convert', 'in', '-o', 'out', '--sky', '--ticks-per-second', '30', '--json');
    const { results, diagnostics } = JSON.parse(stdout);
    expect(diagnostics).toMatchObject([
      { code: 'OPTION_UNUSED', message: expect.stringContaining('--sky'), others: [] },
    ]);
    expect(results.flatMap((result) => codesOf(result.diagnostics))).not.toContain('OPTION_UNUSED');
  });
});

test('textureFormat encodes a TPL anew, and the bitmaps of an archive with nothing else changed', async () => {
  const [tpl] = (await convert('gma/islet.tpl', 't.tpl', { files, textureFormat: 'rgba8' })).files;
  expect(
    new Set(
      readTpl(tpl.bytes)
        .entries.filter(({ data }) => data)
        .map(({ format }) => format),
    ),
  ).toEqual(new Set([6]));
  const after = resourcesIn((await convert(REEF, 'out/REEF.DGC', { files, textureFormat: 'rgba8' })).files[0].bytes);
  const isBitmap = ({ type }) => type === 'BITMAP';
  expect(new Set(after.filter(isBitmap).map(({ data }) => data.format))).toEqual(new Set([12]));
  expect(after.filter((each) => !isBitmap(each))).toEqual(resourcesIn(example(REEF)).filter((each) => !isBitmap(each)));
});

describe('archives in archives', () => {
  const pkm = async () =>
    writePak({ isCompressed: true, entries: [{ name: 'Maps/yard.mpk', data: await saved('yard.mpk') }] });
  const arcOf = (entries) => writeArc({ entries: Object.entries(entries).map(([path, data]) => ({ path, data })) });

  test('show their models, each of which can be selected', async () => {
    const packed = writeLz({ variant: 'smb', content: example('gma/islet.gma') });
    const arc = arcOf({ 'REEF.DGC': example(REEF), 'mod/yard.pkm': await pkm(), 'STAGE001.lz': packed });
    expect((await openArchive(arc)).models).toEqual(['REEF.DGC', 'mod/Maps/yard.mpk', 'STAGE001.lz']);
    for (const [select, format] of [
      ['REEF.DGC', 'dgc'],
      ['yard.pkm', 'mpk'],
      ['yard.mpk', 'mpk'],
      ['STAGE001', 'gma'],
    ]) {
      expect((await load(arc, { select })).format).toBe(format);
    }
    expect((await load(arcOf({ 'yard.pkm': await pkm() }))).format).toBe('mpk');
  });

  test('keep models of one name apart, and go on past a damaged one', async () => {
    const arc = arcOf({ 'a.pkm': await pkm(), 'b.pkm': await pkm(), 'c.pkm': Uint8Array.of(9, 9, 9, 9, 9) });
    expect(await inspect(arc)).toMatchObject({
      models: ['Maps/yard.mpk', 'b_pkm/Maps/yard.mpk'],
      diagnostics: [{ code: 'ENTRY_SKIPPED', file: 'c.pkm' }],
    });
  });

  test('share one budget, and a bound on their depth', async () => {
    const inner = arcOf({ 'zeros.bin': new Uint8Array(40_000) });
    const pak = writePak({
      isCompressed: true,
      entries: ['a', 'b', 'c'].map((name) => ({ name: `${name}.arc`, data: inner })),
    });
    expect((await refusalOf(() => openArchive(pak, { limits: { maxBytes: 100_000 } }))).code).toBe('LIMIT_EXCEEDED');
    const deep = Array.from({ length: 12 }).reduce((bytes) => arcOf({ 'a.arc': bytes }), inner);
    expect((await refusalOf(() => openArchive(deep))).code).toBe('LIMIT_EXCEEDED');
  });

  test('a packed model whose name tells no format is converted in a folder', () => {
    const pack = (content) => writeLz({ variant: 'smb', content });
    const folder = scratchFolder({
      'in/STAGE001.lz': pack(example('gma/islet.gma')),
      'in/other.lz': pack(new Uint8Array(64).fill(7)),
    });
    expect(relicmesh(folder, 'convert', 'in', '-o', 'out').status).toBe(0);
    expect(filesIn(join(folder, 'out'))).toEqual(['STAGE001.glb']);
  });
});

test("an archive's faults are counted once", async () => {
  const entry = { name: 'a.mpk', data: await saved('a.mpk') };
  const pak = writePak({ isCompressed: false, entries: [entry, entry] });
  for (const diagnostics of [await check(pak), (await inspect(pak)).diagnostics]) {
    expect(diagnostics.find(({ code }) => code === 'PK_ENTRY_SKIPPED').count).toBe(1);
  }
});

test("scale reaches a camera's planes and a LOD's volumes", async () => {
  const {
    files: [glb],
  } = await save(sceneWith('cameras'), 'a.glb', { scale: 100 });
  expect(allNodes((await load(glb.bytes)).scene).find(({ camera }) => camera).camera).toMatchObject({
    znear: 50,
    zfar: 2000,
  });
  const radii = async (scale: number) =>
    resourcesIn((await convert(REEF, 'out/REEF.DGC', { files, scale })).files[0].bytes).flatMap(({ type, data }) =>
      type === 'LOD' ? data.slots.sphere16.radius : [],
    );
  const small = await radii(0.1);
  expect(small.length).toBeGreaterThan(0);
  expect(small.map((radius) => radius * 20)).toBeNear(await radii(2), 1e-3);
});

test('no writer emits what its reader refuses', async () => {
  const mpk = readMpk(await saved('a.mpk'));
  mpk.meshes[0].indices[1] = 60_000;
  expect(await refusalOf(() => writeMpk(mpk))).toMatchObject({
    code: 'PK_BAD_DOCUMENT',
    place: { field: 'meshes[0].indices' },
  });
  const dat = readDat(await saved('a.dat'));
  dat.objects[0].content.materials[0].triangleCount = -1.5;
  expect((await refusalOf(() => writeDat(dat))).place.field).toBe('objects[0].content.materials[0].triangleCount');
  for (const spoil of [(part) => part.indices.fill(4), (part) => part.uvs.push(new Float32Array(3))]) {
    const scene = sceneWith('singleSided');
    spoil(scene.roots[0].mesh.primitives[0]);
    expect((await refusalOf(() => save(scene, 'a.glb'))).code).toBe('BAD_SCENE');
  }
});

test('wrong extras get a warning and their defaults, in every family', async () => {
  for (const [family, path, wrong] of [
    ['painkiller', 'a.mpk', { unlisted: 7 }],
    ['directx', 'a.x', { effects: 'none' }],
    ['gma', 'a.gma', { flags: -1 }],
    ['totemtech', 'a.dgc', { name: 3 }],
  ]) {
    const scene = sceneWith('doubleSided');
    scene.roots[0].mesh.primitives[0].material.extras = { [family]: wrong };
    const made = await save(scene, path);
    expect(made.diagnostics.filter(({ code }) => code.endsWith('EXTRAS_IGNORED'))).toMatchObject([{ count: 1 }]);
    expect(summarizeScene((await load(path, { files: sourceOf(made.files) })).scene).counts.triangles).toBe(2);
  }
});

describe('for an application', () => {
  test('an ArrayBuffer is an input, and its format can be asked for', async () => {
    const { buffer } = example('directx/koi.x');
    expect((await load(buffer)).format).toBe('x');
    expect(detect(buffer)).toBe(formats.find(({ id }) => id === 'x'));
    expect(detect(buffer)).toMatchObject({ extensions: ['.x'], options: expect.arrayContaining(['encoding']) });
  });

  test('an edited document becomes a Scene', async () => {
    const document = readMpk(await saved('a.mpk'));
    document.meshes[0].name = 'edited';
    expect(allNodes((await loadDocument('mpk', document)).scene).map(({ name }) => name)).toContain('edited');
  });

  test('a signal stops a conversion at its next step', async () => {
    const controller = new AbortController();
    const aborting = { ...files, read: (path) => files.read(path).finally(() => controller.abort('enough')) };
    await expect(convert('directx/koi.x', 'a.glb', { files: aborting, signal: controller.signal })).rejects.toBe(
      'enough',
    );
  });
});
