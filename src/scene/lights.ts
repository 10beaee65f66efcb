// A game's lights as glTF's. A game's light of strength 1 draws white as white, and fades out evenly to its range if it
// fades at all. glTF's are in candela or lux, and fade with the square of the distance.
import { transformPoints } from '../core/math/matrix.js';
import { lengthOf, lerp, subtract, vec3At } from '../core/math/vector.js';
import { boundsOf, extremesOf } from './geometry/vertices.js';
import { allNodes, worldMatrices } from './traverse.js';
import type { Light, Scene, SceneNode } from './types.js';

/** The intensity at which a white surface is drawn white: anywhere under a directional light, else at half the range. */
export const fullIntensity = (range?: number): number => Math.PI * (range === undefined ? 1 : (range / 2) ** 2);

export const rangeOfFullIntensity = (intensity: number): number => 2 * Math.sqrt(intensity / Math.PI);

function scaledLight(light: Light, factor: number): Light {
  if (light.type === 'directional') return light;
  return { ...light, intensity: light.intensity * factor ** 2, range: light.range && light.range * factor };
}

/** Keeps surfaces as brightly lit when all lengths are multiplied by `factor`. A node's scale does not apply to its light. */
export function scaleLights(nodes: SceneNode[], factor: number): void {
  if (Math.abs(factor - 1) < 1e-9) return;
  for (const node of nodes) node.light &&= scaledLight(node.light, factor);
}

/**
 * For point and spot lights that do not fade in their source, and whose intensity is still its strength. They draw white
 * as white at the middle of the meshes; or, from near that middle, at half the meshes' radius.
 */
export function brightenEndlessLights(scene: Scene): void {
  if (!allNodes(scene).some(({ light }) => light)) return;
  const worlds = worldMatrices(scene);
  const placed = [...worlds].flatMap(([{ mesh }, world]) =>
    mesh ? transformPoints(world, extremesOf(mesh.primitives.map(({ positions }) => positions))) : [],
  );
  const { min, max } = boundsOf(extremesOf(placed));
  for (const [node, world] of worlds) {
    const distance = lengthOf(subtract(vec3At(world, 12), lerp(min, max, 0.5)));
    const full = fullIntensity(Math.max(2 * distance, lengthOf(subtract(max, min)) / 2) || undefined);
    node.light &&= { ...node.light, intensity: node.light.intensity * full };
  }
}
