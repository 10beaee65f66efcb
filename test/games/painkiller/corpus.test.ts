import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { readMpk, readPak } from '../../../src/formats/painkiller/index.js';
import { convert, extract, load, pack } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { expectValidGlb } from '../../support/gltf.js';
import { corpusBytes, corpusFiles, corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { measureScene, sourceOf } from '../../support/scenes.js';
import { pathsOf } from './helpers.js';

const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest('hex');

describeWith(['corpus'], 'Painkiller files from elsewhere', () => {
  const files = diskFiles(corpusPath('painkiller'));
  const expected = corpusJson('painkiller', 'expected.json');
  const named = (pattern: RegExp) => corpusFiles('painkiller', pattern);

  async function glbOf(path: string) {
    const [{ bytes }] = (await convert(path, 'a.glb', { files })).files;
    await expectValidGlb(bytes);
    return bytes;
  }

  test.each(named(/\.(mpk|dat|pkmdl|ani|pkm)$/))('%s is rewritten byte for byte', async (path) => {
    expect((await convert(path, path, { files })).files[0].bytes).toEqualBytes(corpusBytes('painkiller', path));
  });

  test.each(named(/\.(mpk|dat|pkmdl)$/))('%s keeps its shape through a GLB, and changes no texture', async (path) => {
    const back = (await convert(await glbOf(path), path, { files })).files;
    expect(pathsOf(back).filter((name) => !name.endsWith('.ani'))).toEqual([path]);
    const { triangles, bboxMin, bboxMax, otherObjects } = expected[path];
    const measured = measureScene((await load(back[0].bytes)).scene);
    expect(measured.box).toBeNear([...bboxMin, ...bboxMax], 1e-3);
    if (!otherObjects?.length) expect(measured.triangles).toBe(triangles);
  });

  test.each(named(/\.mpk$/))('%s keeps its names, slots and matrices through a GLB', async (path) => {
    const fieldsOf = (file: Uint8Array) =>
      readMpk(file).meshes.map(({ name, matrix, materials }) => ({
        name,
        matrix: matrix.map((value) => value + 0),
        materials,
      }));
    const [back] = (await convert(await glbOf(path), path, { files })).files;
    expect(fieldsOf(back.bytes)).toEqual(fieldsOf(corpusBytes('painkiller', path)));
  });

  test.each(named(/\.pkm$/))('%s has the expected entries, and is packed again byte for byte', async (path) => {
    const file = corpusBytes('painkiller', path);
    const { entries } = readPak(file);
    expect(sha256(entries.map(({ name }) => name).join('\n'))).toBe(expected[path].namesSha256);
    expect(sha256(Buffer.concat(entries.map(({ data }) => data)))).toBe(expected[path].contentSha256);
    const folder = sourceOf((await extract(path, 'out', { files })).files);
    expect((await pack('out', 'a.pkm', { files: folder })).files[0].bytes).toEqualBytes(file);
  });

  test.each(named(/\.ani$/))('%s gives the pose that Blender does, also when written again', async (path) => {
    const { model, posed } = expected[path];
    const glb = await glbOf(path.replace(/[^/]+$/, model));
    const written = sourceOf((await convert(glb, 'a.pkmdl')).files);
    for (const { scene } of [await load(glb), await load('a.pkmdl', { files: written })]) {
      expect(measureScene(scene, posed.time).box).toBeNear([...posed.bboxMin, ...posed.bboxMax], 1e-3);
    }
  });
});
