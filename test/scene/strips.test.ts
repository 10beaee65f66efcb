import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stripsToTriangles, trianglesToStrips } from '../../src/scene/geometry/strips.js';

/** Each triangle from its lowest corner on, which keeps its winding; sorted. */
function canonical(indices: ArrayLike<number>) {
  const all = Array.from(indices);
  const triangles = Array.from({ length: all.length / 3 }, (_, i) => all.slice(i * 3, i * 3 + 3));
  return triangles
    .filter((corners) => new Set(corners).size === 3)
    .map((corners) => [0, 1, 2].map((k) => corners[(corners.indexOf(Math.min(...corners)) + k) % 3]).join())
    .sort();
}

function grid(columns: number, rows: number) {
  return Array.from({ length: columns * rows }, (_, cell) => {
    const corner = cell + Math.floor(cell / columns);
    const below = corner + columns + 1;
    return [corner, below, corner + 1, corner + 1, below, below + 1];
  }).flat();
}

test('every other triangle of a strip is turned, and a clockwise strip the other way', () => {
  expect([...stripsToTriangles([{ vertices: [0, 1, 2, 3], clockwise: false }])]).toEqual([0, 1, 2, 2, 1, 3]);
  expect([...stripsToTriangles([{ vertices: [0, 1, 2, 3], clockwise: true }])]).toEqual([1, 0, 2, 1, 2, 3]);
});

test('filler triangles and strips too short to draw give nothing', () => {
  const strips = [[0, 1, 2, 2, 3, 3, 4, 5], [7, 8], []].map((vertices) => ({ vertices, clockwise: false }));
  expect([...stripsToTriangles(strips)]).toEqual([0, 1, 2, 4, 3, 5]);
});

test('any triangles come back from their strips, facing the same way', () => {
  const corner = fc.nat(7);
  fc.assert(
    fc.property(fc.array(fc.tuple(corner, corner, corner), { maxLength: 80, size: 'max' }), (triangles) => {
      const indices = triangles.flat();
      expect(canonical(stripsToTriangles(trianglesToStrips(indices)))).toEqual(canonical(indices));
    }),
  );
});

test('a grid takes about one strip a row', () => {
  const strips = trianglesToStrips(grid(20, 20));
  expect(strips.length).toBeLessThanOrEqual(21);
  expect(canonical(stripsToTriangles(strips))).toEqual(canonical(grid(20, 20)));
});

test('no strip outgrows a signed 16-bit count', () => {
  const strips = trianglesToStrips(grid(20_000, 1));
  expect(strips.map(({ vertices }) => vertices.length)).toEqual([32_767, 7237]);
});
