// Small scenes whose look can be told from their numbers.
import { type Material, type Scene, type SceneNode, save } from '../../src/index.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
} from '../../src/scene/create.js';

export const RED = [220, 30, 30, 255];

/** A texture of one colour, in display values. */
export function plainTexture(name: string, color: number[], parts = {}) {
  const data = Uint8Array.from({ length: 8 * 8 * 4 }, (_, at) => color[at % 4]);
  return createTexture(imageFromPixels(name, { width: 8, height: 8, data }), parts);
}

/** Two units wide, facing +Z, with two UV sets. */
export function square(name: string, material: Partial<Material> = {}, parts: Partial<SceneNode> = {}) {
  const uvs = Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0);
  const primitive = createPrimitive(
    Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0),
    Uint32Array.of(0, 1, 2, 0, 2, 3),
    {
      normals: Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1),
      uvs: [uvs, uvs],
      material: createMaterial(name, material),
    },
  );
  return createNode(name, { mesh: { name, primitives: [primitive] }, ...parts });
}

export const sceneOf = (...roots: SceneNode[]) => createScene('fixture', { roots });

export const redSquare = (name = 'flag', parts: Partial<SceneNode> = {}) =>
  square(name, { textures: { baseColor: plainTexture('red.png', RED) } }, parts);

/** A red square whose top edge hangs on a joint, which the clip "sway" moves 1 along X in a second. */
export function swayingFlag(): Scene {
  const top = createNode('top', { translation: [0, 1, 0] });
  const base = createNode('base', { children: [top] });
  const shifted = (y: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
  const flag = redSquare('flag', {
    skin: { name: 'rig', joints: [base, top], inverseBindMatrices: [shifted(0), shifted(-1)] },
  });
  flag.mesh.primitives[0].influences = {
    width: 4,
    joints: Uint16Array.from([0, 0, 1, 1].flatMap((joint) => [joint, 0, 0, 0])),
    weights: Float32Array.from({ length: 16 }, (_, at) => (at % 4 === 0 ? 1 : 0)),
  };
  const keys = { times: Float32Array.of(0, 1), values: Float32Array.of(0, 1, 0, 1, 1, 0) };
  const clips = [{ name: 'sway', channels: [{ node: top, path: 'translation', interpolation: 'linear', ...keys }] }];
  return createScene('flag', { roots: [base, flag], clips });
}

/** The files of a scene in the format of the path's extension, by their paths. */
export async function filesOf(scene: Scene, path: string, options = {}): Promise<Record<string, Uint8Array>> {
  return Object.fromEntries((await save(scene, path, options)).files.map((file) => [file.path, file.bytes]));
}
