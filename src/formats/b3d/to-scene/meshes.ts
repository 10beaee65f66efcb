import { dataOf } from '../../../core/binary/layout.js';
import { getOrCreate } from '../../../core/collections.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { srgbToLinear } from '../../../core/math/color.js';
import { determinant, inverseOf, type Mat4, multiply } from '../../../core/math/matrix.js';
import { SCENE } from '../../../scene/codes.js';
import { createNode } from '../../../scene/create.js';
import { mirrorZ } from '../../../scene/geometry/handedness.js';
import { anchorUnweighted } from '../../../scene/geometry/influences.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { partitionPrimitive } from '../../../scene/geometry/split.js';
import { recordSurfaces, type StoredMesh } from '../../../scene/geometry/surfaces.js';
import { reversedWinding, vertexCount } from '../../../scene/geometry/vertices.js';
import { worldMatrices } from '../../../scene/traverse.js';
import type { Influences, Material, Primitive, Scene, SceneNode, Skin } from '../../../scene/types.js';
import { findTexture } from '../../../textures/finder.js';
import type { Job } from '../../format.js';
import { B3D } from '../codes.js';
import type { B3dBone } from '../document.js';
import { brushFinder, combineBrushes, FX, PLAIN_BRUSH } from '../rules/brushes.js';
import { materialOfBrush } from '../rules/materials.js';
import { geometryOf, influencesOf } from '../rules/meshes.js';
import type { Branch, Outline } from '../rules/outline.js';

const MOST_JOINTS = 65_535;

interface Bone {
  joint: SceneNode;
  weights: B3dBone;
}

interface Look {
  material: Material;
  fx: number;
}

/** The bones of each mesh: those below it, and as in Irrlicht those that follow it and have no mesh above them. */
function bonesByMesh(nodes: Map<Branch, SceneNode>): Map<Branch, Bone[]> {
  const bones = new Map<Branch, Bone[]>();
  const meshAbove = new Map<Branch, Branch | undefined>();
  let latest: Branch | undefined;
  for (const [branch, joint] of nodes) {
    const hasMesh = branch.stored.chunks.some(({ tag }) => tag === 'MESH');
    if (hasMesh) latest = branch;
    const owner = hasMesh ? branch : meshAbove.get(branch);
    for (const child of branch.children) meshAbove.set(child, owner);
    for (const weights of latest ? dataOf(branch.stored.chunks, 'BONE') : []) {
      getOrCreate(bones, owner ?? latest, () => []).push({ joint, weights });
    }
  }
  return bones;
}

/** The nodes' own transforms are the bind pose. */
function skinOf(
  bones: Bone[],
  holder: SceneNode,
  count: number,
  worlds: Map<SceneNode, Mat4>,
  job: Job,
): { skin: Skin; influences: Influences } {
  const { name } = holder;
  if (bones.length > MOST_JOINTS)
    throw new RelicmeshError(B3D.BAD_FILE, `${quote(name)} has ${plural(bones.length, 'bone')}.`);
  const influences = influencesOf(
    bones.map(({ weights }) => weights),
    count,
    name,
    job,
  );
  const joints = bones.map(({ joint }) => joint);
  const unweighted = anchorUnweighted(influences, joints.length);
  if (unweighted > 0) joints.push(holder);
  const message = `${quote(name)} has ${plural(unweighted, 'vertex', 'vertices')} with no weight.`;
  job.report.add(B3D.VERTICES_UNWEIGHTED, message, { count: unweighted });
  const bind = (joint: SceneNode): Mat4 => multiply(inverseOf(worlds.get(joint) as Mat4), worlds.get(holder) as Mat4);
  return { skin: { name, joints, inverseBindMatrices: joints.map(bind) }, influences };
}

function withLook(part: Primitive, { material, fx }: Look, name: string, { report }: Job): Primitive {
  const isShown = fx & FX.vertexColors;
  if (!isShown && part.colors[0]?.some((value) => value < 1)) {
    report.add(B3D.DATA_IGNORED, `The brush ${quote(material.name)} does not show vertex colours.`);
  }
  const colors = isShown
    ? part.colors.map((set) => set.map((value, at) => (at % 4 === 3 ? value : srgbToLinear(value))))
    : [];
  if (!part.normals) report.add(SCENE.NORMALS_GENERATED, `${quote(name)} has no normals.`);
  return withNormals({ ...part, colors, material });
}

export async function addMeshes(scene: Scene, file: Outline, nodes: Map<Branch, SceneNode>, job: Job): Promise<void> {
  const findBrush = brushFinder(file, (name) => findTexture(job, name), job);
  const looks = new Map<string, Promise<Look>>();
  const lookOf = (surface: number, mesh: number): Promise<Look> =>
    getOrCreate(looks, `${surface} ${mesh}`, async () => {
      const brush = combineBrushes((await findBrush(surface)) ?? PLAIN_BRUSH, await findBrush(mesh));
      return { material: materialOfBrush(brush, job.report), fx: brush.fx };
    });
  const worlds = worldMatrices(scene);
  const bones = bonesByMesh(nodes);
  const meshes: StoredMesh[] = [];
  for (const [branch, node] of nodes) {
    const { name } = node;
    for (const [number, stored] of dataOf(branch.stored.chunks, 'MESH').entries()) {
      const { whole, triangles, empty } = geometryOf(stored, name, job.report, 'chunk');
      const own = number === 0 && triangles.length > 0 ? bones.get(branch) : undefined;
      const { skin, influences } = own ? skinOf(own, node, vertexCount(whole), worlds, job) : {};
      // The engines do not turn the faces under a mirror, as glTF does.
      const isMirrored = !skin && determinant(worlds.get(node) as Mat4) < 0;
      const parts = partitionPrimitive(
        { ...whole, positions: mirrorZ(whole.positions), normals: whole.normals && mirrorZ(whole.normals), influences },
        triangles.map(([, indices]) => (isMirrored ? indices : reversedWinding(indices))),
      );
      const primitives: Primitive[] = [];
      for (const [i, [brush]] of triangles.entries()) {
        primitives.push(withLook(parts[i], await lookOf(brush, stored.brush), name, job));
      }
      const mesh = { name, primitives };
      // Bones alone place a skin, so it stands at the top, where no viewer moves it twice.
      const holder = skin ? createNode(`${name}_skin`, { skin }) : node.mesh ? createNode(name) : node;
      holder.mesh = mesh;
      if (holder !== node) (skin ? scene.roots : node.children).push(holder);
      if (primitives.length > 0) meshes.push({ node: holder, empty });
    }
  }
  recordSurfaces(meshes);
}
