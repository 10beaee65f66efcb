import fc from 'fast-check';
import { expect, test } from 'vitest';
import { save } from '../../src/index.js';
import { createPrimitive } from '../../src/scene/create.js';
import { withNormals } from '../../src/scene/geometry/normals.js';
import { splitPrimitive } from '../../src/scene/geometry/split.js';
import { gather, mergePrimitives, vertexCount, weld } from '../../src/scene/geometry/vertices.js';
import { clip, keys, loadX, solid, weights } from '../formats/directx/fixtures.js';

const cornersOf = ({ positions, indices }) => [...gather(positions, 3, indices)];
const primitives = fc
  .tuple(
    fc.array(fc.nat(2), { minLength: 60, maxLength: 60 }),
    fc.array(fc.tuple(fc.nat(19), fc.nat(19), fc.nat(19)), { minLength: 1, maxLength: 40, size: 'max' }),
  )
  .map(([positions, triangles]) => createPrimitive(Float32Array.from(positions), Uint32Array.from(triangles.flat())));

test('splitting, merging, welding and making normals keep every triangle', () => {
  fc.assert(
    fc.property(primitives, fc.integer({ min: 3, max: 20 }), (primitive, maxVertices) => {
      const pieces = splitPrimitive(primitive, { maxVertices });
      expect(Math.max(...pieces.map(vertexCount))).toBeLessThanOrEqual(maxVertices);
      expect(cornersOf(withNormals(weld(mergePrimitives(pieces))))).toEqual(cornersOf(primitive));
    }),
  );
});

test.each([
  ['a gentle fold is smooth', 0.2, 4],
  ['a sharp one keeps its edge', 5, 6],
])('%s', (_, height, vertices) => {
  const fold = createPrimitive(
    Float32Array.of(0, 0, 0, 0, 1, 0, -1, 0, height, 1, 0, height),
    Uint32Array.of(0, 1, 2, 0, 3, 1),
  );
  expect(vertexCount(withNormals(fold))).toBe(vertices);
});

test('a scene survives structuredClone, and saving does not change it', async () => {
  const { scene } = await loadX(
    `Frame a {} ${solid(weights('a', { 0: 1 }))} ${clip('c', 'a', keys(2, [[1, '1,2,3']]))}`,
  );
  const copy = structuredClone(scene);
  await save(scene, 'a.x', { scale: 3, up: 'z', blitz3dSafe: true });
  expect((await save(copy, 'a.glb')).files[0].bytes).toEqualBytes((await save(scene, 'a.glb')).files[0].bytes);
});
