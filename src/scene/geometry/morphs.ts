import { getOrCreate, maxOf } from '../../core/collections.js';
import type { Reporter } from '../../core/diagnostics.js';
import { normalized, vec3At } from '../../core/math/vector.js';
import { finiteValues } from '../repair/finite.js';
import { allMeshes, allNodes } from '../traverse.js';
import type { Mesh, MorphTarget, Primitive, Scene, SceneNode } from '../types.js';

export function targetCount(mesh: Mesh | undefined): number {
  return maxOf(mesh?.primitives ?? [], ({ targets = [] }) => targets.length);
}

export function restWeights({ weights, mesh }: SceneNode): number[] {
  return weights ?? mesh?.weights ?? [];
}

/** The primitive with these weights of its morph targets put into its vertices, and without the targets. */
export function morphPrimitive(primitive: Primitive, weights: number[]): Primitive {
  const { targets, ...morphed } = primitive;
  if (!targets) return primitive;
  for (const key of ['positions', 'normals', 'tangents'] as const) {
    const base = morphed[key];
    if (!base || !targets.some((target, i) => weights[i] && target[key])) continue;
    const sum = base.slice();
    const width = key === 'tangents' ? 4 : 3;
    for (const [i, { [key]: offsets }] of targets.entries()) {
      for (let at = 0; weights[i] && offsets && at < offsets.length; at++) {
        sum[Math.floor(at / 3) * width + (at % 3)] += offsets[at] * weights[i];
      }
    }
    for (let at = 0; key !== 'positions' && at < sum.length; at += width)
      sum.set(normalized(vec3At(sum, at), vec3At(base, at)), at);
    morphed[key] = sum;
  }
  return morphed;
}

/** Leaves the scene as it looks at rest, without morph targets and their keys. */
export function bakeMorphs(scene: Scene): void {
  const baked = new Map<Mesh, Map<string, Mesh>>();
  for (const node of allNodes(scene)) {
    const { mesh } = node;
    if (!mesh || targetCount(mesh) === 0) continue;
    const weights = restWeights(node);
    const bake = (): Mesh => ({
      name: mesh.name,
      primitives: mesh.primitives.map((part) => morphPrimitive(part, weights)),
    });
    node.mesh = getOrCreate(
      getOrCreate(baked, mesh, () => new Map()),
      weights.join(),
      bake,
    );
    node.weights = undefined;
  }
  scene.clips = scene.clips.flatMap(({ morphs, ...clip }) => (clip.channels.length > 0 ? clip : []));
}

/** Gives each primitive of a mesh as many targets, each with offsets, and each list of weights that length. */
export function repairMorphs(scene: Scene, report: Reporter): void {
  const fitted = (weights: number[] | undefined, count: number): number[] | undefined =>
    weights && count > 0
      ? Array.from({ length: count }, (_, i) => (Number.isFinite(Math.fround(weights[i])) ? weights[i] : 0))
      : undefined;
  for (const mesh of allMeshes(scene)) {
    const length = targetCount(mesh);
    mesh.weights &&= fitted(mesh.weights, length);
    mesh.targetNames &&=
      length > 0 ? Array.from({ length }, (_, i) => mesh.targetNames?.[i] ?? `target${i}`) : undefined;
    for (const part of length > 0 ? mesh.primitives : []) {
      part.targets = Array.from({ length }, (_, i) => {
        const offsets = (key: keyof MorphTarget): Float32Array | undefined => {
          const given = part[key] && part.targets?.[i]?.[key];
          return given && finiteValues(given, 'morph offsets', report);
        };
        const positions = offsets('positions') ?? new Float32Array(part.positions.length);
        return { positions, normals: offsets('normals'), tangents: offsets('tangents') };
      });
    }
  }
  for (const node of allNodes(scene)) node.weights &&= fitted(node.weights, targetCount(node.mesh));
}
