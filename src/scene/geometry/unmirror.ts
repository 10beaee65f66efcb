import { getOrCreate } from '../../core/collections.js';
import { type Mat4, matrixFromAxes, multiply } from '../../core/math/matrix.js';
import type { Vec3, Vec4 } from '../../core/math/vector.js';
import { allNodes, allSkins, parentsOf } from '../traverse.js';
import type { ChannelPath, Mesh, Scene, SceneNode } from '../types.js';
import { transformPrimitive } from './bake.js';
import { unmirrorSkinnedNodes } from './sides.js';

const NO_MIRROR: Vec3 = [1, 1, 1];

const matrixOfSigns = ([x, y, z]: Vec3): Mat4 => matrixFromAxes([x, 0, 0], [0, y, 0], [0, 0, z]);

/** Makes every node's scale positive and leaves the scene as it looks, by handing each mirror down into the meshes. */
export function removeMirrors(scene: Scene): void {
  unmirrorSkinnedNodes(scene);
  const parents = parentsOf(scene);
  const signs = new Map<SceneNode | undefined, Vec3>([[undefined, NO_MIRROR]]);
  const signsOf = (node: SceneNode | undefined): Vec3 => signs.get(node) ?? NO_MIRROR;
  const factorsOf = (node: SceneNode, path: ChannelPath): number[] => {
    const above = signsOf(parents.get(node));
    if (path === 'rotation') return [above[1] * above[2], above[0] * above[2], above[0] * above[1], 1];
    return path === 'scale' ? above.map((sign, axis) => sign * signsOf(node)[axis]) : above;
  };
  const mirroredMeshes = new Map<Mesh, Map<string, Mesh>>();
  for (const node of allNodes(scene)) {
    const own = signsOf(parents.get(node)).map((sign, axis) => (node.scale[axis] < 0 ? -sign : sign)) as Vec3;
    signs.set(node, own);
    const convert = (path: ChannelPath): number[] => factorsOf(node, path).map((factor, i) => node[path][i] * factor);
    Object.assign(node, {
      translation: convert('translation'),
      rotation: convert('rotation') as Vec4,
      scale: convert('scale'),
    });
    const { mesh } = node;
    if (!mesh || node.skin || !own.includes(-1)) continue;
    const mirror = (): Mesh => ({
      ...mesh,
      primitives: mesh.primitives.map((part) => transformPrimitive(part, matrixOfSigns(own))),
    });
    node.mesh = getOrCreate(
      getOrCreate(mirroredMeshes, mesh, () => new Map()),
      own.join(),
      mirror,
    );
  }
  for (const channel of scene.clips.flatMap((clip) => clip.channels)) {
    const factors = factorsOf(channel.node, channel.path);
    channel.values = channel.values.map((value, at) => value * factors[at % factors.length]);
  }
  for (const skin of allSkins(scene)) {
    skin.inverseBindMatrices = skin.joints.map((joint, i) =>
      multiply(matrixOfSigns(signsOf(joint)), skin.inverseBindMatrices[i]),
    );
  }
}
