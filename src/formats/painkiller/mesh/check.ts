// What the game would trip on, beyond the faults that making a scene brings to light.
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { boundsOf } from '../../../scene/vertices.js';
import { PAINKILLER } from '../codes.js';
import { MAX_U16 } from '../fields.js';
import type { Vertices } from './vertices.js';

// Exporters compute the box before they round the positions.
const BOX_TOLERANCE = 1e-3;

function holds(box: Float32Array, positions: Float32Array): boolean {
  const { min, max } = boundsOf(positions);
  const isBelow = (low: number, high: number): boolean => low <= high + BOX_TOLERANCE * (1 + Math.abs(high));
  return [0, 1, 2].every((axis) => isBelow(box[axis], min[axis]) && isBelow(max[axis], box[axis + 3]));
}

export function checkMesh(
  name: string,
  { positions }: Vertices,
  box: Float32Array | undefined,
  report: Reporter,
): void {
  const count = positions.length / 3;
  if (count > MAX_U16 + 1) {
    report.add(
      PAINKILLER.LIMIT_PASSED,
      `${quote(name)} has ${plural(count, 'vertex', 'vertices')}; indices reach 65,536.`,
    );
  }
  if (box && count > 0 && !holds(box, positions)) {
    report.add(PAINKILLER.BOX_WRONG, `${quote(name)} has vertices outside its box.`);
  }
}
