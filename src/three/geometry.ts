import { BufferAttribute, BufferGeometry } from 'three';
import { plural, type Reporter } from '../core/diagnostics.js';
import type { Influences, Primitive } from '../scene/types.js';
import { THREE } from './codes.js';

/** three.js's names for the UV sets that it has. */
export const UV_ATTRIBUTES: readonly string[] = ['uv', 'uv1', 'uv2', 'uv3'];

const JOINTS_PER_VERTEX = 4;

function heaviestInfluences(influences: Influences, report: Reporter): Influences {
  const { width } = influences;
  if (width === JOINTS_PER_VERTEX) return influences;
  const vertices = influences.weights.length / width;
  const joints = new Uint16Array(vertices * JOINTS_PER_VERTEX);
  const weights = new Float32Array(vertices * JOINTS_PER_VERTEX);
  let count = 0;
  for (let vertex = 0; vertex < vertices; vertex++) {
    const places = Array.from({ length: width }, (_, i) => vertex * width + i);
    places.sort((a, b) => influences.weights[b] - influences.weights[a]);
    if (influences.weights[places[JOINTS_PER_VERTEX]] > 0) count++;
    const kept = places.slice(0, JOINTS_PER_VERTEX);
    const total = kept.reduce((sum, at) => sum + influences.weights[at], 0) || 1;
    for (const [i, at] of kept.entries()) {
      joints[vertex * JOINTS_PER_VERTEX + i] = influences.joints[at];
      weights[vertex * JOINTS_PER_VERTEX + i] = influences.weights[at] / total;
    }
  }
  report.add(THREE.WEIGHTS_CUT, `More than four joints move ${plural(count, 'vertex', 'vertices')}.`, { count });
  return { width: JOINTS_PER_VERTEX, joints, weights };
}

/** The geometry shares the primitive's arrays. */
export function createGeometry(primitive: Primitive, report: Reporter): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(primitive.indices, 1));
  const set = (name: string, values: Float32Array | Uint16Array | undefined, width: number): void => {
    if (values) geometry.setAttribute(name, new BufferAttribute(values, width));
  };
  const influences = primitive.influences && heaviestInfluences(primitive.influences, report);
  set('position', primitive.positions, 3);
  set('normal', primitive.normals, 3);
  set('tangent', primitive.tangents, 4);
  set('color', primitive.colors[0], 4);
  set('skinIndex', influences?.joints, JOINTS_PER_VERTEX);
  set('skinWeight', influences?.weights, JOINTS_PER_VERTEX);
  for (const [i, name] of UV_ATTRIBUTES.entries()) set(name, primitive.uvs[i], 2);
  for (const [name, key] of [
    ['position', 'positions'],
    ['normal', 'normals'],
  ] as const) {
    const { targets = [], positions } = primitive;
    if (!targets.some((target) => target[key])) continue;
    geometry.morphTargetsRelative = true;
    geometry.morphAttributes[name] = targets.map(
      (target) => new BufferAttribute(target[key] ?? new Float32Array(positions.length), 3),
    );
  }
  return geometry;
}
