// Which surfaces of a model belong to the entity that FindChild and GetChild lead to.

import { getOrCreate, nodesUnder } from '../../../core/collections.js';
import { memoryFiles } from '../../../core/files/file-source.js';
import { attempt } from '../../../core/recover.js';
import { surfacesInOrder } from '../../../scene/materials/surface-images.js';
import { parentsOf } from '../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../scene/types.js';
import type { GameFiles } from '../../game-data.js';
import { Blitz3D } from '../blitz3d.js';
import type { Entity } from '../types.js';
import type { Step } from './findings.js';

/** Gives the numbers that the `surfaces` option has for the surfaces at the end of a route. */
export type SurfaceFinder = (route: Step[]) => number[];

function follow(from: Entity[], step: Step): Entity[] {
  if (step.is === 'anyChild') return nodesUnder(from.flatMap(({ children }) => children));
  if (step.is === 'child') return from.flatMap(({ children }) => children[step.number - 1] ?? []);
  return from.flatMap((entity) => nodesUnder([entity]).find(({ name }) => name === step.name) ?? []);
}

/** A scene has nodes that are no entities: one for each skin, and one for each further mesh of a frame. */
function surfacesByEntityName(scene: Scene, names: Set<string>): Map<string, number[]> {
  const parents = parentsOf(scene);
  const ownerOf = (node: SceneNode | undefined): string => {
    if (!node) return '';
    return [node.name, node.name.replace(/_skin$/, '')].find((name) => names.has(name)) ?? ownerOf(parents.get(node));
  };
  const surfaces = new Map<string, number[]>();
  for (const [number, { node }] of surfacesInOrder(scene).entries())
    getOrCreate(surfaces, ownerOf(node), () => []).push(number);
  return surfaces;
}

/** Undefined for a file that Blitz3D does not load. */
export async function readParts(game: GameFiles, path: string, bytes: Uint8Array): Promise<SurfaceFinder | undefined> {
  const blitz = new Blitz3D(memoryFiles([[path, bytes]]), '', { limits: game.limits });
  const root = await attempt(() => blitz.loadAnimMesh(path));
  const scene = root && (await game.readScene(path));
  if (!root || !scene) return undefined;
  const surfaces = surfacesByEntityName(scene, new Set(nodesUnder([root]).map(({ name }) => name)));
  return (route) => {
    const entities = route.reduce((found, step) => [...new Set(follow(found, step))], [root]);
    return entities.flatMap(({ name }) => surfaces.get(name) ?? []);
  };
}
