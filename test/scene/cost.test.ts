// Small scenes that would be huge as files are refused before anything is made of them.
import { expect, test } from 'vitest';
import { save } from '../../src/index.js';
import { FORMATS } from '../../src/pipeline/table.js';
import { createNode, createPrimitive, createScene } from '../../src/scene/index.js';
import { quad } from '../support/features.js';
import { refusalOf } from '../support/scenes.js';

const many = (count: number, make: (index: number) => unknown) => Array.from({ length: count }, (_, i) => make(i));
// A stage needs a start and a goal, and has tests of its own.
const WRITABLE = FORMATS.filter(({ kind, holds, stem }) => kind === 'model' && holds && !stem);

function forest(uses: number) {
  const positions = new Float32Array(30_000 * 3).map((_, at) => at % 7);
  const mesh = { name: 'tree', primitives: [createPrimitive(positions, Uint32Array.of(0, 1, 29_999))] };
  return createScene('a', { roots: many(uses, (i) => createNode(`tree${i}`, { mesh })) });
}

function dance(nodeCount: number, clipCount: number, movedCount: number, keys: object) {
  const roots = many(nodeCount, (i) => createNode(`limb${i}`, { mesh: { name: 'limb', primitives: [quad(null)] } }));
  const clips = many(clipCount, (clip) => ({
    name: `clip${clip}`,
    channels: many(movedCount, (i) => ({ node: roots[(clip + i) % nodeCount], path: 'rotation', ...keys })),
  }));
  return createScene('a', { roots, clips });
}

const linear = (seconds: number) => ({
  interpolation: 'linear',
  times: Float32Array.of(0, seconds),
  values: Float32Array.of(0, 0, 0, 1, 0, 1, 0, 0),
});

test.each(WRITABLE.filter((row) => !row.sharesMeshes).map(({ id }) => id))(
  'a mesh used 5,000 times, as %s',
  async (id) => {
    const { code, message } = await refusalOf(() => save(forest(5000), `a.${id}`));
    expect([code, message]).toEqual(['LIMIT_EXCEEDED', expect.stringContaining('the limit is')]);
  },
);

test.each(['glb', 'dgc'])('as %s, which holds it once, it is written', async (id) => {
  const { files } = await save(forest(300), `a.${id}`, { limits: { maxBytes: 2 ** 24 } });
  expect(files[0].bytes.length).toBeLessThan(2 ** 20);
});

test.each(['x', 'dgc'])('slow curves on many nodes, as %s', async (id) => {
  const times = Float32Array.from(many(40, (key) => key * 10));
  const values = new Float32Array(40 * 12).map((_, at) => Number(at % 12 === 7));
  const scene = dance(300, 1, 300, { interpolation: 'cubic', times, values });
  expect((await refusalOf(() => save(scene, `a.${id}`))).code).toBe('LIMIT_EXCEEDED');
});

test('clips that each fit the limit, and together do not, as PKMDL', async () => {
  expect((await refusalOf(() => save(dance(40, 40, 1, linear(1000)), 'a.pkmdl'))).code).toBe('LIMIT_EXCEEDED');
});

test('many clips end to end, each of which has to hold the nodes of all the others', async () => {
  const refusal = await refusalOf(() => save(dance(1000, 1000, 1, linear(1)), 'a.x', { irrlichtSafe: true }));
  expect(refusal.code).toBe('LIMIT_EXCEEDED');
});

test('many nodes, as DGC', async () => {
  const scene = createScene('a', { roots: many(1000, (i) => createNode(`node${i}`)) });
  expect((await refusalOf(() => save(scene, 'a.dgc', { limits: { maxBytes: 2 ** 20 } }))).code).toBe('LIMIT_EXCEEDED');
});
