import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunCache } from '../../../src/core/files/cache.js';
import {
  identify,
  shapeChecksum,
  sharedShapeChecksum,
  trianglesOf,
} from '../../../src/games/monkey-ball/stage/rules/shapes.js';
import { createPrimitive } from '../../../src/scene/create.js';

// Few values, so that points and triangles repeat, and one key is often the start of another.
const coordinate = fc.constantFrom(0, -0, 1, 10, 12, -1, 0.3).map((steps) => steps / 1024);
const part = fc
  .tuple(fc.array(coordinate, { minLength: 18, maxLength: 18 }), fc.array(fc.nat(5), { minLength: 36, maxLength: 36 }))
  .map(([positions, indices]) => createPrimitive(new Float32Array(positions), new Uint32Array(indices)));

test('the checksum that extras store is the CRC of the sorted, distinct keys of the triangles', () => {
  const cache = new RunCache();
  fc.assert(
    fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
      const keys = new Set(trianglesOf(parts).flatMap((corners) => identify(corners)?.key ?? []));
      const expected = crc32([...keys].sort().join('\n'));
      expect(shapeChecksum(parts)).toBe(expected);
      expect(sharedShapeChecksum(parts, cache)).toBe(expected);
    }),
    { seed: 1 },
  );
});
