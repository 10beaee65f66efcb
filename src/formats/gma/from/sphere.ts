import { add, lengthOf, lerp, scaled, subtract, type Vec3, vec3At } from '../../../core/vector.js';
import { boundsOf, extremesOf } from '../../../scene/vertices.js';

const ROUNDS = 12;
/** Covers the rounding of the radius to 32 bits. */
const MARGIN = 1 + 2 ** -20;

export function centreOf(pointSets: Float32Array[]): Vec3 {
  const { min, max } = boundsOf(extremesOf(pointSets));
  return scaled(add(min, max), 0.5);
}

function farthestFrom(centre: Vec3, pointSets: Float32Array[]): Vec3 {
  const [x, y, z] = centre;
  let farthest = centre;
  let most = 0;
  for (const points of pointSets) {
    for (let at = 0; at < points.length; at += 3) {
      const square = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2;
      if (square <= most) continue;
      most = square;
      farthest = vec3At(points, at);
    }
  }
  return farthest;
}

/** A sphere that holds every point, as centre and radius. From the box's centre it edges towards the farthest point. */
export function boundingSphere(pointSets: Float32Array[], slack: number): Float32Array {
  let centre = centreOf(pointSets);
  let best = [...centre, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    centre = vec3At(Float32Array.from(centre), 0);
    const farthest = farthestFrom(centre, pointSets);
    const radius = lengthOf(subtract(farthest, centre));
    if (radius < best[3]) best = [...centre, radius];
    centre = lerp(centre, farthest, 0.15 * 0.75 ** round);
  }
  return Float32Array.of(best[0], best[1], best[2], best[3] * MARGIN + slack);
}
