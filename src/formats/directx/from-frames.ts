import { getOrCreate } from '../../core/collections.js';
import { compose, determinant, identityMatrix, isIdentity, type Mat4 } from '../../core/matrix.js';
import { mirrorMatrix } from '../../scene/handedness.js';
import { worldMatrices } from '../../scene/traverse.js';
import type { Material, Mesh, Primitive, Scene, SceneNode, Skin } from '../../scene/types.js';
import { createObject } from './build.js';
import { joinForMesh, materialList, meshObject } from './from-mesh.js';
import type { LegalNames } from './from-names.js';
import { skinObjects } from './from-skin.js';
import type { XChild } from './objects.js';
import type { XObject } from './types.js';

export interface FrameContext {
  frameNames: Map<SceneNode, string>;
  names: LegalNames;
  /** What stands for a primitive's material in a material list. */
  materialEntry(material: Material | undefined): XChild;
  /** Which of a mesh's primitives share a Mesh object. */
  group(parts: Primitive[]): Primitive[][];
}

function frameObject(name: string, matrix: Mat4): XObject {
  return createObject('Frame', {}, [createObject('FrameTransformMatrix', { frameMatrix: mirrorMatrix(matrix) })], name);
}

/** Returns the top frames. A mesh is written again at each use, since few readers follow a reference to one. */
export function buildFrames(scene: Scene, { frameNames, names, materialEntry, group }: FrameContext): XObject[] {
  const skinsWritten = new Set<Skin>();
  const convert = (parts: Primitive[], reversesFaces: boolean, skin?: Skin): XObject => {
    const whole = joinForMesh(parts);
    const { influences, indices } = whole;
    const bones =
      skin && influences ? skinObjects(skin, { influences, indices }, frameNames, !skinsWritten.has(skin)) : [];
    if (skin) skinsWritten.add(skin);
    const object = meshObject(whole, reversesFaces);
    const materials = materialList(
      parts,
      parts.map((part) => materialEntry(part.material)),
    );
    return { ...object, children: [...object.children, materials, ...bones] };
  };
  const converted = { plain: new Map<Mesh, XObject[]>(), mirrored: new Map<Mesh, XObject[]>() };
  const meshObjects = (mesh: Mesh, { skin }: SceneNode, world: Mat4): XObject[] => {
    // Direct3D does not turn the faces under a mirror, as glTF does.
    const side = !skin && determinant(world) < 0 ? 'mirrored' : 'plain';
    const make = (): XObject[] => group(mesh.primitives).map((parts) => convert(parts, side === 'plain', skin));
    return (skin ? make() : getOrCreate(converted[side], mesh, make)).map((object) => ({
      ...object,
      name: names.take(mesh.name, 'mesh'),
    }));
  };

  const worlds = worldMatrices(scene);
  const frames = new Map(
    [...worlds.keys()].map((node) => [node, frameObject(frameNames.get(node) as string, compose(node))]),
  );
  const frameOf = (node: SceneNode): XObject => frames.get(node) as XObject;
  const tops = scene.roots.map(frameOf);
  for (const [node, world] of worlds) {
    let holder = frameOf(node);
    if (node.skin && !isIdentity(world, 1e-6)) {
      // Bones alone place a skin, but some readers apply its frame as well.
      holder = frameObject(names.take(`${node.name}_skin`, 'skin'), identityMatrix());
      tops.push(holder);
    }
    holder.children = [...holder.children, ...(node.mesh ? meshObjects(node.mesh, node, world) : [])];
    for (const child of node.children) frameOf(node).children.push(frameOf(child));
  }
  return tops;
}
