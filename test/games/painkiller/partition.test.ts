import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partitionPrimitive } from '../../../src/scene/geometry/split.js';
import { gather, vertexCount } from '../../../src/scene/geometry/vertices.js';
import { grid } from './helpers.js';

const whole = grid(3, 3, { uvs: [Float32Array.from({ length: 32 }, (_, at) => at)] });

test('each part draws the corners of its list', () => {
  const triangle = fc
    .nat(12)
    .chain((low) => fc.array(fc.integer({ min: low, max: low + 3 }), { minLength: 3, maxLength: 3 }));
  fc.assert(
    fc.property(fc.array(fc.array(triangle, { maxLength: 3 }), { maxLength: 5 }), (given) => {
      const lists = given.map((triangles) => new Uint32Array(triangles.flat()));
      const parts = partitionPrimitive(whole, lists);
      expect(parts.map(({ positions, indices }) => gather(positions, 3, indices))).toEqual(
        lists.map((list) => gather(whole.positions, 3, list)),
      );
      expect(parts.map(({ uvs, indices }) => gather(uvs[0], 2, indices))).toEqual(
        lists.map((list) => gather(whole.uvs[0], 2, list)),
      );
    }),
  );
});

test('lists that each span the whole mesh do not each get all of it', () => {
  const lists = [Uint32Array.of(0, 1, 15), Uint32Array.of(0, 2, 15)];
  expect(partitionPrimitive(whole, lists).map(vertexCount)).toEqual([3, 3]);
});
