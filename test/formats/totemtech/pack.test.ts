import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { readDgc, readNgc } from '../../../src/formats/totemtech/index.js';
import { extract, load, memoryFiles, pack, save } from '../../../src/index.js';
import { createMaterial, createNode } from '../../../src/scene/create.js';
import { allImages, allPrimitives } from '../../../src/scene/traverse.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, measureScene, refusalOf, sourceOf } from '../../support/scenes.js';
import { archive, BONES, idOf, LEVEL, levelWith, list, material, nameTable, spell, text, u8 } from './bytes.js';
import { changedRecords, filesOf, problemsOf, resourceNamed } from './support.js';

/** Extracts, lets `edit` change the files, and packs. */
async function repack(edit, source = filesOf(LEVEL)) {
  const { files } = await extract('L.DGC', 'x', { files: source });
  const folder = new Map(files.map(({ path, bytes }) => [path.slice('x/'.length), bytes]));
  await edit(folder);
  const packed = await pack('x', 'L.DGC', {
    files: memoryFiles([...folder].map(([path, bytes]) => [`x/${path}`, bytes])),
  });
  const { bytes } = packed.files[0];
  return { ...packed, bytes, document: readDgc(bytes), changed: changedRecords(await source.read('L.DGC'), bytes) };
}

function editJson(path: string, change) {
  return (folder) => {
    const json = JSON.parse(Buffer.from(folder.get(path)).toString());
    change(json);
    folder.set(path, Buffer.from(JSON.stringify(json)));
  };
}

function editScene(path: string, change) {
  return async (folder) => {
    const { scene } = await load(folder.get(path));
    change(scene);
    folder.set(path, (await save(scene, 'a.glb')).files[0].bytes);
  };
}

function paint(side: number, color: number[]) {
  const png = Object.assign(new PNG({ width: side, height: side }), {
    data: Buffer.from(new Array(side * side).fill(color).flat()),
  });
  return (folder) => folder.set('RED.TGA.png', PNG.sync.write(png));
}

test('the command extracts every resource, and packs the same bytes', async () => {
  const folder = scratchFolder({ 'L.DGC': archive(LEVEL), 'L.NGC': nameTable(LEVEL, ...BONES) });
  expect(relicmesh(folder, 'extract', 'L.DGC', '-o', 'x')).toMatchObject({ status: 0, stderr: '' });
  const editable = ['FLAG.TLOD.json', 'FLAG.TSKIN.glb', 'POP.TSOUND.wav', 'RED.TGA.png', 'TRI.TMESH.glb'];
  const raw = LEVEL.map(([, name]) => `${name}.bin`);
  expect(filesIn(join(folder, 'x'))).toEqual(
    [...raw, ...editable, 'names.txt', 'padding.bin', 'relicmesh.json'].sort(),
  );
  expect((await expectValidGlb(readFileSync(join(folder, 'x/FLAG.TSKIN.glb')))).animations).toHaveLength(2);
  expect(relicmesh(folder, 'pack', 'x', '-o', 'M.DGC')).toMatchObject({ status: 0, stderr: '' });
  expect(readFileSync(join(folder, 'M.DGC'))).toEqualBytes(archive(LEVEL));
  expect(readFileSync(join(folder, 'M.NGC'))).toEqualBytes(nameTable(LEVEL, ...BONES));
});

describe('the original bytes come back', () => {
  const odd = ['DB:>..>..>A', 'DB:>CON>/etc/x', 'padding', 'a', 'A', 'A.bin>B', '0x00000001'].map((name, index) => [
    'TXT',
    name,
    list(u8(index)),
  ]);

  test.each([
    ['without a name table', memoryFiles({ 'L.DGC': archive(LEVEL) })],
    ['with opaque records', filesOf(levelWith(['LOD', 'FLAG.TLOD', u8(1, 2, 3)], ['STRANGE', 'S', []]))],
    ['with unsafe and repeated names', filesOf(odd)],
  ])('%s', async (_, source) => {
    expect((await repack(() => {}, source)).bytes).toEqualBytes(await source.read('L.DGC'));
  });

  test('when editable files were only saved again, or deleted', async () => {
    const { bytes, diagnostics } = await repack((folder) => {
      paint(4, [255, 0, 0, 255])(folder);
      folder.delete('TRI.TMESH.glb');
      for (const path of ['FLAG.TLOD.json', 'relicmesh.json']) {
        folder.set(
          path,
          Buffer.from(`\ufeff${Buffer.from(folder.get(path)).toString().replaceAll('\n', '\r\n')}`, 'utf16le'),
        );
      }
    });
    expect(bytes).toEqualBytes(archive(LEVEL));
    expect(diagnostics).toEqual([]);
  });
});

test.each([
  ['in its format', 4, [0, 255, 0, 255], { format: 8, alphaLevel: 0 }],
  ['with alpha and a new size', 64, [1, 2, 3, 100], { format: 12, alphaLevel: 2, width: 64 }],
])('a PNG is taken in %s', async (_, side, color, expected) => {
  const { files, document, changed } = await repack(paint(side, color));
  expect(changed).toEqual([idOf('RED.TGA')]);
  expect(resourceNamed(document, 'RED.TGA').data).toMatchObject(expected);
  expect([...allImages((await load('L.DGC', { files: sourceOf(files) })).scene)[0].pixels.data.subarray(-4)]).toEqual(
    color,
  );
});

describe("a LOD's JSON", () => {
  const editLod = (change) => repack(editJson('FLAG.TLOD.json', change));

  test('is taken in, and its new names are listed', async () => {
    const { files, document, changed } = await editLod((lod) => {
      lod.slots.sphere2 = { center: [1, 2, 3], radius: 4 };
      lod.animations = [{ symbol: 'walk01', name: 'ELSEWHERE.TANIM' }];
    });
    expect(changed).toEqual([idOf('FLAG.TLOD')]);
    expect(resourceNamed(document, 'FLAG.TLOD').data).toMatchObject({
      slots: { sphere2: { center: [1, 2, 3], radius: 4 } },
      animations: [{ symbol: 12, id: idOf('ELSEWHERE.TANIM') }],
    });
    expect(readNgc(files[1].bytes).entries.at(-1).name).toBe('ELSEWHERE.TANIM');
  });

  test('without its animation table gets the subtype and flags for that', async () => {
    const { document, diagnostics } = await editLod((lod) => delete lod.animations);
    expect(resourceNamed(document, 'FLAG.TLOD').data).toMatchObject({ header: { subtype: 0 }, flags: 0 });
    expect(codesOf(diagnostics)).toEqual(['TOTEM_LOD_FLAGS_SET']);
  });

  test.each([
    ['slots.sphere16.center[2]', (lod) => lod.slots.sphere16.center.pop()],
    ['slots.sphere3', (lod) => Object.assign(lod.slots, { sphere3: {} })],
    ['animations[0].symbol', (lod) => Object.assign(lod.animations[0], { symbol: 'Moonwalk' })],
    ['parts[1]', (lod) => lod.parts.push(5)],
    ['flags', (lod) => Object.assign(lod, { flags: 2 ** 32 + 128 })],
    ['subtype', (lod) => Object.assign(lod, { subtype: 2.5 })],
  ])('with a wrong %s is refused there', async (field, change) => {
    expect(await refusalOf(() => editLod(change))).toMatchObject({ file: 'FLAG.TLOD.json', place: { field } });
  });
});

describe('a static GLB', () => {
  const enlarge = editScene('TRI.TMESH.glb', (scene) => Object.assign(scene.roots[0], { scale: [3, 3, 3] }));
  const triangleIn = async (files) => (await load('L.DGC', { files: sourceOf(files), select: 'TRI.TMESH' })).scene;

  test('is taken in with its transforms, and keeps its material', async () => {
    const { files, document, changed } = await repack(enlarge);
    expect(changed).toEqual([idOf('TRI.TMESH')]);
    expect(measureScene(await triangleIn(files)).box).toEqual([0, 0, 0, 3, 6, 0]);
    expect(resourceNamed(document, 'TRI.TMESH').data.header.box.halfExtents).toEqual([1.5, 3, 0]);
  });

  test.each([
    ['scales', [2, 0, 0, 0, 2, 0, 0.5, 0, 1]],
    ['shears', [1, 0, 0, 2, 1, 0, 0.5, 0, 1]],
  ])('does not get a UV matrix that %s twice', async (_, uvMatrix) => {
    const source = filesOf(levelWith(['MATERIAL', 'RED.TMATERIAL', material({ texture: 'RED.TGA', uvMatrix })]));
    expect(resourceNamed((await repack(enlarge, source)).document, 'TRI.TMESH').data.uvs).toBeNear([0, 0, 1, 1]);
  });

  test('gets a material and a bitmap of its own for a texture that was repainted in it', async () => {
    const pixels = { width: 4, height: 4, data: new Uint8Array(64).fill(255) };
    const { files, changed } = await repack(
      editScene('TRI.TMESH.glb', (scene) => Object.assign(allImages(scene)[0], { bytes: undefined, pixels })),
    );
    expect(changed).not.toContain(idOf('RED.TGA'));
    expect(allImages(await triangleIn(files))[0].pixels.data).toEqualBytes(pixels.data);
  });

  test('may bring a new material', async () => {
    const { files, changed } = await repack(
      editScene('TRI.TMESH.glb', (scene) => {
        const primitives = [{ ...allPrimitives(scene)[0], material: createMaterial('gold') }];
        scene.roots.push(createNode('more', { mesh: { name: '', primitives } }));
      }),
    );
    expect(changed).toEqual([idOf('TRI.TMESH'), idOf('DB:>L>gold.TMATERIAL')]);
    expect(allPrimitives(await triangleIn(files)).map((part) => part.material.name)).toEqual(['RED', 'gold']);
  });
});

test('a raw record is taken in, with a warning if it no longer parses', async () => {
  const { changed, diagnostics } = await repack((folder) => {
    folder
      .set('RED.TMATERIAL.bin', spell(material()))
      .set('TRI.TMESH.bin', Uint8Array.of(1))
      .set('notes.txt', Uint8Array.of(1));
  });
  expect(changed).toEqual([idOf('RED.TMATERIAL'), idOf('TRI.TMESH')]);
  expect(codesOf(problemsOf(diagnostics))).toEqual(['TOTEM_RECORD_OPAQUE', 'TOTEM_FILE_IGNORED']);
});

test('a record can be added in the manifest', async () => {
  const { files, document } = await repack((folder) => {
    folder.set('note.bin', spell(list(...text('hi'))));
    editJson('relicmesh.json', ({ chunks }) =>
      chunks[0].records.push({ type: 'TXT', name: 'N.TXT', shortName: 'N', file: 'note.bin' }),
    )(folder);
  });
  expect(resourceNamed(document, 'N.TXT').data.content).toEqualBytes(Buffer.from('hi'));
  expect(
    readNgc(files[1].bytes)
      .entries.slice(-3)
      .map(({ name }) => name),
  ).toEqual(['TXT', 'N.TXT', 'N']);
});

test.each([
  ['an emptied skin', 'TOTEM_EDIT_REFUSED', editScene('FLAG.TSKIN.glb', (scene) => scene.roots[0].children.pop())],
  ['an emptied mesh', 'TOTEM_EDIT_REFUSED', editScene('TRI.TMESH.glb', (scene) => scene.roots.pop())],
  [
    'two changes to one record',
    'TOTEM_EDIT_REFUSED',
    (folder) => paint(4, [0, 0, 0, 255])(folder).get('RED.TGA.bin').fill(1, 20, 22),
  ],
  ['a missing record', 'FILE_NOT_FOUND', (folder) => folder.delete('RED.TGA.bin')],
  ['a missing manifest', 'FILE_NOT_FOUND', (folder) => folder.delete('relicmesh.json')],
  [
    'a file outside the folder',
    'FILE_NOT_FOUND',
    editJson('relicmesh.json', ({ chunks }) => Object.assign(chunks[0].records[0], { file: '../L.DGC' })),
  ],
  ['a negative size', 'BAD_JSON', editJson('relicmesh.json', (manifest) => Object.assign(manifest, { chunkSize: -1 }))],
  [
    'a huge size',
    'LIMIT_EXCEEDED',
    editJson('relicmesh.json', (manifest) => Object.assign(manifest, { chunkSize: 2 ** 31 })),
  ],
  ['a record that is no object', 'BAD_JSON', editJson('relicmesh.json', ({ chunks }) => chunks[0].records.push(null))],
])('%s is refused', async (_, code, edit) => {
  expect(await refusalOf(() => repack(edit))).toMatchObject({ code });
});
