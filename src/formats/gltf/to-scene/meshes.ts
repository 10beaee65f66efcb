import type { Accessor, Primitive as GltfPrimitive, PrimitiveTarget } from '@gltf-transform/core';
import { getOrCreate } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { createPrimitive } from '../../../scene/create.js';
import { buildInfluences } from '../../../scene/geometry/influences.js';
import { sequence, vertexCount, withTriangles } from '../../../scene/geometry/vertices.js';
import type { Influences, Primitive } from '../../../scene/types.js';
import { GLTF } from '../codes.js';
import { damaged } from '../document/precheck.js';
import { floatsOf } from './values.js';

const MODE = { triangles: 4, strip: 5, fan: 6 };
const CARRIED_ATTRIBUTE = /^(POSITION|NORMAL|TANGENT|(TEXCOORD|COLOR|JOINTS|WEIGHTS)_\d+)$/;

function toTriangles(list: Uint32Array, mode: number): Uint32Array {
  if (mode === MODE.triangles) return list.subarray(0, list.length - (list.length % 3));
  const triangles: number[] = [];
  for (let i = 0; i + 2 < list.length; i++) {
    const [a, b, c] =
      mode === MODE.fan ? [list[i + 1], list[i + 2], list[0]] : [list[i], list[i + 1 + (i % 2)], list[i + 2 - (i % 2)]];
    if (a !== b && b !== c && a !== c) triangles.push(a, b, c);
  }
  return new Uint32Array(triangles);
}

function joinInfluences(joints: Float32Array[], weights: Float32Array[], count: number): Influences | undefined {
  if (joints.length === 0 || weights.length === 0) return undefined;
  if (joints.length === 1) return { width: 4, joints: new Uint16Array(joints[0]), weights: weights[0] };
  return buildInfluences(count, (add) => {
    joints.forEach((set, which) => {
      for (let at = 0; at < set.length; at++) add(at >> 2, set[at], weights[which]?.[at]);
    });
  });
}

export class GeometryReader {
  readonly #floats = new Map<number, Map<Accessor, Float32Array>>();

  constructor(private readonly report: Reporter) {}

  /** Undefined for points and lines. */
  read(source: GltfPrimitive, mesh: string): Primitive | undefined {
    const lose = (what: string): void => this.report.add(GLTF.NOT_CARRIED, `The mesh ${quote(mesh)} has ${what}.`);
    const positions = source.getAttribute('POSITION');
    if (!positions || !Object.values(MODE).includes(source.getMode())) return void lose('points or lines');

    const ofTargets = source.listTargets().flatMap((target) => target.listSemantics());
    for (const name of ofTargets)
      if (!/^(POSITION|NORMAL|TANGENT)$/.test(name)) lose(`a morph target for ${quote(name)}`);
    for (const name of source.listSemantics()) if (!CARRIED_ATTRIBUTE.test(name)) lose(`the attribute ${quote(name)}`);

    const count = positions.getCount();
    const attribute = (
      name: string,
      width: number,
      owner: GltfPrimitive | PrimitiveTarget = source,
    ): Float32Array | undefined => {
      const accessor = owner.getAttribute(name);
      if (!accessor) return undefined;
      if (accessor.getCount() !== count)
        throw damaged(`The ${name} of ${quote(mesh)}`, 'has another count than its POSITION');
      const known = getOrCreate(this.#floats, width, () => new Map());
      return getOrCreate(known, accessor, () => floatsOf(accessor, width));
    };
    const sets = (name: string, width: number): Float32Array[] => {
      const found: Float32Array[] = [];
      for (let set = attribute(`${name}_0`, width); set; set = attribute(`${name}_${found.length}`, width))
        found.push(set);
      return found;
    };
    const stored = source.getIndices()?.getArray();
    const indices = toTriangles(stored ? new Uint32Array(stored) : sequence(count), source.getMode());
    for (let at = 0; at < indices.length; at++) {
      if (indices[at] >= count)
        throw damaged(`The mesh ${quote(mesh)}`, `uses vertex ${indices[at]}, but has only ${count}`);
    }
    const primitive = createPrimitive(attribute('POSITION', 3) as Float32Array, indices, {
      normals: attribute('NORMAL', 3),
      tangents: attribute('TANGENT', 4),
      uvs: sets('TEXCOORD', 2),
      colors: sets('COLOR', 4),
      influences: joinInfluences(sets('JOINTS', 4), sets('WEIGHTS', 4), count),
    });
    const targets = source.listTargets().map((target) => ({
      positions: attribute('POSITION', 3, target),
      normals: attribute('NORMAL', 3, target),
      tangents: attribute('TANGENT', 3, target),
    }));
    if (targets.length > 0) primitive.targets = targets;
    // Primitives may all draw from one large buffer, which each would then write again in full.
    return indices.length < vertexCount(primitive) ? withTriangles(primitive, indices) : primitive;
  }
}
