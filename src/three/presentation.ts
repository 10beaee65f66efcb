// What a scene's game says of how it is shown, as three.js objects.
import { AmbientLight, Color, Fog, type Group, type Object3D, Vector3 } from 'three';
import { GAMES } from '../pipeline/table.js';
import type { Presentation } from '../scene/presentation.js';
import type { Scene, SceneNode } from '../scene/types.js';

export interface GameView {
  /** Where the game's camera is when play begins, and what it looks at. */
  start?: { eye: Vector3; target: Vector3 };
  /** @internal The direction that the model faces: +Z, unless its game is known to differ. */
  front: Vector3;
  /** For your scene's `fog`. The model's materials draw it with the game's curve. */
  fog?: Fog;
}

export async function presentationOf(scene: Scene): Promise<Presentation> {
  for (const game of GAMES) {
    const presentation = await game.present?.(scene);
    if (presentation) return presentation;
  }
  return {};
}

export function createGameView({ start, front = [0, 0, 1], fog }: Presentation): GameView {
  return {
    start: start && { eye: new Vector3(...start.eye), target: new Vector3(...start.target) },
    front: new Vector3(...front),
    fog: fog && new Fog(new Color(...fog.color), fog.start, fog.end),
  };
}

/** Adds the ambient light, and tells in `userData` what each object is to the game. */
export function addGameFacts(
  root: Group,
  objectOf: (node: SceneNode) => Object3D,
  { ambient, sky, scenery, entities }: Presentation,
): void {
  // three.js divides ambient light by π.
  if (ambient) root.add(new AmbientLight(new Color(...ambient), Math.PI));
  if (sky) objectOf(sky).userData.sky = true;
  if (scenery) objectOf(scenery).userData.scenery = true;
  for (const [node, entity] of entities ?? []) objectOf(node).userData.entity = entity;
}
