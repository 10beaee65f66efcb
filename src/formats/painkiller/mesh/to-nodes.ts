// From the meshes of any of the three formats to the nodes of a scene.
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { isIdentity } from '../../../core/matrix.js';
import { createNode, createPrimitive } from '../../../scene/create.js';
import { createHelperGroup } from '../../../scene/helpers.js';
import { partitionPrimitive } from '../../../scene/partition.js';
import type { Extras, Influences, Json, Primitive, SceneNode, Skin } from '../../../scene/types.js';
import { PAINKILLER } from '../codes.js';
import { nameExtras } from '../names.js';
import type { Look } from './keywords.js';
import type { Slots } from './slots.js';
import type { SlotMaterials } from './to-materials.js';
import type { Vertices } from './vertices.js';

export interface MeshPart {
  /** Counter-clockwise, and within the mesh's vertices. */
  triangles: Uint32Array;
  /** Undefined for triangles that are in no run. */
  slots?: Slots;
}

export interface SourceMesh {
  name: string;
  look: Look;
  vertices: Pick<Vertices, 'positions'> & Partial<Vertices>;
  skin?: Skin;
  influences?: Influences;
  parts: MeshPart[];
  extras: Extras;
}

/** A matrix that is stored but not applied is kept only to be written back. */
export function matrixExtra(matrix: Float32Array): Json | undefined {
  const numbers = [...matrix];
  return isIdentity(numbers) ? undefined : numbers;
}

async function primitivesOf(mesh: SourceMesh, maker: SlotMaterials, report: Reporter): Promise<Primitive[]> {
  const { name, look, parts, influences } = mesh;
  const { positions, normals, uvs, lightmapUvs, tangents } = mesh.vertices;
  if (tangents?.length) report.add(PAINKILLER.DATA_NOT_CONVERTED, `${quote(name)} has tangents.`);
  const surface = { name, look, hasTwoUvSets: lightmapUvs !== undefined };
  const materials = await maker.materialsOf(
    surface,
    parts.map(({ slots }) => slots),
  );
  const lists = parts.map(({ triangles }) => triangles);
  const whole = createPrimitive(positions, lists[0], {
    normals: normals?.length === positions.length ? normals : undefined,
    uvs: [uvs, lightmapUvs].filter((set) => set !== undefined),
    influences,
  });
  const primitives = lists.length === 1 ? [whole] : partitionPrimitive(whole, lists);
  for (const [index, primitive] of primitives.entries()) primitive.material = materials[index];
  return primitives;
}

/** A node for each mesh that is drawn, then one group of those that are not. */
export async function meshesToNodes(
  meshes: SourceMesh[],
  maker: SlotMaterials,
  report: Reporter,
): Promise<SceneNode[]> {
  const restorers = nameExtras(meshes.map(({ name }) => name));
  const [drawn, hidden]: SceneNode[][] = [[], []];
  for (const [order, mesh] of meshes.entries()) {
    const { name } = mesh;
    const node = createNode(name, {
      mesh: { name, primitives: await primitivesOf(mesh, maker, report) },
      skin: mesh.skin,
      extras: { painkiller: { order, ...restorers[order], ...mesh.extras } },
    });
    (mesh.look.hidden ? hidden : drawn).push(node);
  }
  return hidden.length > 0 ? [...drawn, createHelperGroup(hidden)] : drawn;
}
