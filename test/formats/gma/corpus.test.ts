import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { sumOf } from '../../../src/core/collections.js';
import { shapesOf } from '../../../src/formats/gma/document/layout.js';
import { writeDisplayList } from '../../../src/formats/gma/document/shape.js';
import { unpackXbox } from '../../../src/formats/gma/document/tpl-decode.js';
import {
  readArc,
  readGma,
  readLz,
  readTpl,
  writeArc,
  writeGma,
  writeLz,
  writeTpl,
} from '../../../src/formats/gma/index.js';
import { check, convert, load } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { corpusBytes, corpusFiles, corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { measureScene } from '../../support/scenes.js';
import { texturePixels } from './support.js';

const REFUSED = {
  'smb1/test.gma': /not that of a GMA. It looks like NaomiLib/,
  'smb1/preview/38x26.tpl': /bare texels/,
  'voidmodloader/vml_font_exo2_bw.tpl': /bare texels/,
};
const SLOW = 120_000;

const soundFiles = (pattern: RegExp) => corpusFiles('gma', pattern).filter((name) => !(name in REFUSED));
const contentOf = (name: string) =>
  name.endsWith('.lz') ? readLz(corpusBytes('gma', name)).content : corpusBytes('gma', name);
const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

function listBytes({ entries }) {
  const shapes = entries.flatMap(({ model }) => (model ? shapesOf(model) : []));
  return sumOf(shapes, ({ lists, attributes }) =>
    sumOf(lists, (list) => (list ? writeDisplayList(list, attributes, 'big').length : 0)),
  );
}

describeWith(['corpus'], 'real GMA, TPL, .lz and U8 files', () => {
  test.each([
    ...soundFiles(/\.gma(\.lz)?$/).map((name) => [name, (bytes) => writeGma(readGma(bytes))]),
    ...soundFiles(/\.tpl(\.lz)?$/).map((name) => [name, (bytes) => writeTpl(readTpl(bytes))]),
    ...soundFiles(/\.arc(\.lz)?$/).map((name) => [name, (bytes) => writeArc(readArc(bytes))]),
  ])('%s is written back byte for byte', (name, rewrite) => {
    expect(rewrite(contentOf(name))).toEqualBytes(contentOf(name));
  });

  test.each(Object.entries(REFUSED))('%s is refused with its cause', async (name, cause) => {
    expect(await check(corpusPath('gma', name), { files: diskFiles() })).toMatchObject([
      { severity: 'error', message: expect.stringMatching(cause) },
    ]);
  });

  test('the NaomiLib models that are named as a GMA are read without that name', async () => {
    const { scene, format } = await load(corpusBytes('gma', 'smb1/test.gma'));
    expect([format, scene.roots.length, scene.roots[0].name]).toEqual(['naomi', 12, 'OBJ_BIRD_01']);
  });

  test.each(soundFiles(/\.tpl(\.lz)?$/))('the textures of %s are as expected', (name) => {
    const [tpl, expected] = [readTpl(contentOf(name)), corpusJson('gma/expected-textures.json')[name]];
    const hashOf = ({ xbox, data }, slot: number) =>
      sha256(xbox ? unpackXbox(xbox, data) : texturePixels(tpl, slot).data);
    expect(tpl.entries).toHaveLength(expected.slots);
    expect(tpl.entries.flatMap(({ data }, slot) => (data ? slot : []))).toEqual(
      expected.entries.map(({ index }) => index),
    );
    // A texture that lacks some of its texels has no hash.
    for (const { index, rgbaSha256, unpackedSha256 } of expected.entries.filter(({ truncated }) => !truncated)) {
      expect(hashOf(tpl.entries[index], index), `slot ${index}`).toBe(rgbaSha256 ?? unpackedSha256);
    }
  });

  test.each(soundFiles(/\.lz$/))('%s packs to at most 1.02 times its size', { timeout: SLOW }, (name) => {
    const original = corpusBytes('gma', name);
    const packed = writeLz(readLz(original));
    expect(packed.length).toBeLessThanOrEqual(original.length * 1.02);
    expect(readLz(packed).content).toEqualBytes(contentOf(name));
  });

  test('through glTF, models keep their slots, layers and shape, in lists of at most 1.15 times the size', {
    timeout: SLOW,
  }, async () => {
    const summary = ({ entries }) =>
      entries.map(({ name, model }) => model && [name, model.flags, model.layers, model.matrices.length]);
    let [before, after] = [0, 0];
    for (const name of soundFiles(/\.gma(\.lz)?$/)) {
      const [glb] = (await convert(corpusPath('gma', name), 'a.glb', { files: diskFiles() })).files;
      const [{ bytes }] = (await convert(glb.bytes, 'a.gma')).files;
      const [original, rebuilt] = [readGma(contentOf(name)), readGma(bytes)];
      expect(summary(rebuilt), name).toEqual(summary(original));
      expect(
        measureScene((await load(bytes)).scene).area / corpusJson('gma/expected.json')[name].area,
        name,
      ).toBeCloseTo(1, 2);
      before += listBytes(original);
      after += listBytes(rebuilt);
    }
    expect(after / before).toBeLessThanOrEqual(1.15);
  });
});
