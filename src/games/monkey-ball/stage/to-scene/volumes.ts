// Unit shapes for the solids and boxes of a stage. A node's scale gives each its size.
import type { Vec2 } from '../../../../core/math/vector.js';
import { createPrimitive } from '../../../../scene/create.js';
import type { Primitive } from '../../../../scene/types.js';
import type { ObjectKind } from '../rules/objects.js';

const ROUND_SIDES = 16;

/** An outline of radii and heights, from the bottom up, turned about Y. */
function lathe(outline: Vec2[], sides = ROUND_SIDES, firstAngle = 0): Primitive {
  const positions: number[] = [];
  const indices: number[] = [];
  outline.forEach(([radius, y], ring) => {
    for (let side = 0; side < sides; side++) {
      const angle = firstAngle + (2 * Math.PI * side) / sides;
      positions.push(radius * Math.sin(angle), y, radius * Math.cos(angle));
      if (ring === 0) continue;
      const here = ring * sides + side;
      const next = ring * sides + ((side + 1) % sides);
      if (outline[ring - 1][0] > 0) indices.push(here - sides, next - sides, here);
      if (radius > 0) indices.push(here, next - sides, next);
    }
  });
  return createPrimitive(new Float32Array(positions), new Uint32Array(indices));
}

const drum = (radius: number): Vec2[] => [
  [0, -0.5],
  [radius, -0.5],
  [radius, 0.5],
  [0, 0.5],
];

export function unitVolume(kind: ObjectKind): Primitive {
  if (kind === 'fallOutBoxes') return lathe(drum(Math.SQRT1_2), 4, Math.PI / 4);
  if (kind === 'cylinders') return lathe(drum(1));
  if (kind === 'cones')
    return lathe([
      [0, 0],
      [1, 0],
      [0, 1],
    ]);
  const rings = ROUND_SIDES / 2;
  const at = (ring: number): Vec2 => [
    Math.sin((Math.PI * (ring % rings)) / rings),
    -Math.cos((Math.PI * ring) / rings),
  ];
  return lathe(Array.from({ length: rings + 1 }, (_, ring) => at(ring)));
}
