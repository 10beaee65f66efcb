import { getOrCreate } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { compose, determinant, identityMatrix, isIdentity, type Mat4 } from '../../../core/math/matrix.js';
import { asciiName } from '../../../core/text/ascii.js';
import { UniqueNames } from '../../../core/text/names.js';
import { encodeText, type TextEncoding } from '../../../core/text/text.js';
import { jointMatrices } from '../../../scene/geometry/bake.js';
import { mirrorMatrix } from '../../../scene/geometry/handedness.js';
import { forEachWeight } from '../../../scene/geometry/influences.js';
import { outwardsUnder, withNormals } from '../../../scene/geometry/normals.js';
import { mirroredByKeys } from '../../../scene/geometry/sides.js';
import { meshOrderOf, restoreMeshOrder, withEmptySurfaces } from '../../../scene/geometry/surfaces.js';
import { worldMatrices } from '../../../scene/traverse.js';
import type { Influences, Material, Mesh, Primitive, Scene, SceneNode, Skin } from '../../../scene/types.js';
import { X } from '../codes.js';
import { KEYWORDS } from '../document/binary-scanner.js';
import { createObject, type XChild } from '../document/objects.js';
import type { XObject } from '../document/types.js';
import { joinForMesh, materialList, meshObject } from './meshes.js';

const RESERVED = new Set([...KEYWORDS.values(), 'binary'].map((word) => word.toLowerCase()));
// Blitz3D reads a name into 80 bytes; this leaves room for a number.
const MOST_NAME_BYTES = 70;

/** Names of letters, digits and "_", which every reader takes, and each different from the others. */
export class LegalNames {
  readonly #taken = new UniqueNames();

  /** With an `encoding`, the letters of any script are allowed. */
  constructor(
    private readonly encoding: TextEncoding | undefined,
    private readonly report: Reporter,
  ) {}

  /** Names that are legal as they are go first, so that no changed name takes theirs. */
  assign<Part extends { name: string }>(parts: Part[], fallback: string): Map<Part, string> {
    const isLegal = (part: Part): number => Number(this.#legal(part.name, fallback) === part.name);
    const names = new Map<Part, string>();
    for (const part of parts.toSorted((a, b) => isLegal(b) - isLegal(a))) {
      const name = this.take(part.name, fallback);
      if (part.name !== '' && name !== part.name)
        this.report.add(X.NAMES_CHANGED, `${quote(part.name)} is written as ${quote(name)}.`);
      names.set(part, name);
    }
    return names;
  }

  take(wanted: string, fallback: string): string {
    return this.#taken.take(this.#legal(wanted, fallback));
  }

  #legal(name: string, fallback: string): string {
    const word = (this.encoding ? name : asciiName(name)).replace(/[^\p{L}\p{N}]/gu, '_');
    const letters = [...word].slice(0, MOST_NAME_BYTES);
    while (encodeText(letters.join(''), this.encoding).length > MOST_NAME_BYTES) letters.pop();
    const short = letters.join('') || fallback;
    return /^\d/.test(short) || RESERVED.has(short.toLowerCase()) ? `_${short}` : short;
  }
}

/** The most joints that any `size` successive entries of `vertices` use together. */
function mostJoints(
  { width, joints, weights }: Influences,
  jointCount: number,
  vertices: Uint32Array,
  size: number,
): number {
  const lastSeenIn = new Int32Array(jointCount).fill(-1);
  let most = 0;
  for (let group = 0; group < vertices.length; group += size) {
    let count = 0;
    for (let corner = group; corner < group + size; corner++) {
      for (let at = vertices[corner] * width, end = at + width; at < end; at++) {
        if (weights[at] === 0 || lastSeenIn[joints[at]] === group) continue;
        lastSeenIn[joints[at]] = group;
        count++;
      }
    }
    most = Math.max(most, count);
  }
  return most;
}

/** With `keepsIdleJoints`, joints that move no vertex are written too, so that they stay bones. */
export function skinObjects(
  skin: Skin,
  { influences, indices }: { influences: Influences; indices: Uint32Array },
  names: Map<SceneNode, string>,
  keepsIdleJoints: boolean,
): XObject[] {
  const lists = skin.joints.map(() => ({ vertexIndices: [] as number[], weights: [] as number[] }));
  forEachWeight(influences, (vertex, joint, weight) => {
    lists[joint].vertexIndices.push(vertex);
    lists[joint].weights.push(weight);
  });
  const bones = lists.flatMap((list, joint) => {
    if (list.weights.length === 0 && !keepsIdleJoints) return [];
    const transformNodeName = names.get(skin.joints[joint]) as string;
    return createObject('SkinWeights', {
      transformNodeName,
      ...list,
      matrixOffset: mirrorMatrix(skin.inverseBindMatrices[joint]),
    });
  });
  const header = {
    nMaxSkinWeightsPerVertex: mostJoints(influences, lists.length, indices, 1),
    nMaxSkinWeightsPerFace: mostJoints(influences, lists.length, indices, 3),
    nBones: bones.length,
  };
  return [createObject('XSkinMeshHeader', header), ...bones];
}

export interface FrameContext {
  frameNames: Map<SceneNode, string>;
  names: LegalNames;
  /** What stands for a primitive's material in a material list. */
  materialEntry(material: Material | undefined): XChild;
  /** A new entry, for a place in the list that no face uses. */
  unusedEntry(): XChild;
  /** Which of a mesh's primitives share a Mesh object. */
  group(parts: Primitive[]): Primitive[][];
}

function frameObject(name: string, matrix: Mat4): XObject {
  return createObject('Frame', {}, [createObject('FrameTransformMatrix', { frameMatrix: mirrorMatrix(matrix) })], name);
}

/** Returns the top frames. A mesh is written again at each use, since few readers follow a reference to one. */
export function buildFrames(
  scene: Scene,
  { frameNames, names, materialEntry, unusedEntry, group }: FrameContext,
): XObject[] {
  const firstMeshes = restoreMeshOrder(scene);
  const worlds = worldMatrices(scene);
  const byKeys = mirroredByKeys(scene);
  const skinsWritten = new Set<Skin>();
  const convert = (parts: Primitive[], reversesFaces: boolean, node: SceneNode): XObject => {
    const { skin } = node;
    const whole = joinForMesh(parts);
    const { influences, indices } = whole;
    const bones =
      skin && influences ? skinObjects(skin, { influences, indices }, frameNames, !skinsWritten.has(skin)) : [];
    if (skin) skinsWritten.add(skin);
    const object = meshObject(whole, reversesFaces);
    const entries = parts.map((part) => materialEntry(part.material));
    const used = [...new Set(entries)];
    const isWhole = parts.length === node.mesh?.primitives.length;
    const listed = isWhole ? withEmptySurfaces(node, used).map((entry) => entry ?? unusedEntry()) : used;
    const materials = materialList(parts, entries, listed);
    return { ...object, children: [...object.children, materials, ...bones] };
  };
  const converted = { plain: new Map<Mesh, XObject[]>(), mirrored: new Map<Mesh, XObject[]>() };
  const meshObjects = (mesh: Mesh, node: SceneNode, world: Mat4): XObject[] => {
    const { skin } = node;
    // Direct3D does not turn the faces under a mirror, as glTF does.
    const side = !skin && determinant(world) < 0 !== (byKeys.get(node) === 'always') ? 'mirrored' : 'plain';
    // Normals come before the grouping, since they add vertices.
    const lit = (part: Primitive): Primitive =>
      part.normals ? part : outwardsUnder(withNormals(part), skin ? jointMatrices(skin, worlds) : []);
    const make = (): XObject[] =>
      group(mesh.primitives.map(lit)).map((parts) => convert(parts, side === 'plain', node));
    return (skin ? make() : getOrCreate(converted[side], mesh, make)).map((object) => ({
      ...object,
      name: names.take(mesh.name, 'mesh'),
    }));
  };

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
    // A frame may have had its mesh after those of some of its children.
    const own = meshOrderOf(node) ?? 0;
    const before = node.children.findLastIndex((child) => (firstMeshes.get(child) ?? own) < own) + 1;
    for (const child of node.children.slice(0, before)) frameOf(node).children.push(frameOf(child));
    holder.children = [...holder.children, ...(node.mesh ? meshObjects(node.mesh, node, world) : [])];
    for (const child of node.children.slice(before)) frameOf(node).children.push(frameOf(child));
  }
  return tops;
}
