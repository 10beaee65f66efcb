// From the meshes of MPK, DAT and PKMDL to the nodes of a scene.

import { sumOf } from '../../../core/collections.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { isIdentity } from '../../../core/math/matrix.js';
import { dot, vec3At } from '../../../core/math/vector.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import type {
  BodyMaterial,
  Container,
  ContainerObject,
  MeshBody,
} from '../../../formats/painkiller/document/container.js';
import { textOf } from '../../../formats/painkiller/document/fields.js';
import { placeRuns, type Vertices } from '../../../formats/painkiller/document/mesh.js';
import { createSlot, createSlots, type Slots, textureNameOf } from '../../../formats/painkiller/document/slots.js';
import { createNode, createPrimitive } from '../../../scene/create.js';
import { createHelperGroup } from '../../../scene/geometry/helper-geometry.js';
import { faceNormals } from '../../../scene/geometry/normals.js';
import { partitionPrimitive } from '../../../scene/geometry/split.js';
import { stripsToTriangles } from '../../../scene/geometry/strips.js';
import { reversedWinding } from '../../../scene/geometry/vertices.js';
import type { Extras, Influences, Json, Primitive, SceneNode, Skin } from '../../../scene/types.js';
import type { Look } from '../rules/keywords.js';
import { nameExtras } from '../rules/names.js';
import type { SlotMaterials } from './materials.js';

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
  const drawn: SceneNode[] = [];
  const hidden: SceneNode[] = [];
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

export type Winding = 'clockwise' | 'counter-clockwise';

interface DrawnRun {
  run?: BodyMaterial;
  triangles: Uint32Array;
}

/** The objects of known classes. */
export function knownObjects<Content extends { kind: string }>(
  { strings, objects }: Container<Content>,
  report: Reporter,
): { name: string; content: Content }[] {
  return objects.flatMap(({ name, classIndex, content }: ContainerObject<Content>) => {
    if (content.kind !== 'unknown') return [{ name: textOf(name), content: content as Content }];
    const message = `${quote(textOf(name))} is of class ${quote(textOf(strings[classIndex]))}.`;
    report.add(PAINKILLER.OBJECT_NOT_CONVERTED, message);
    return [];
  });
}

/** The whole triangles that use only vertices that exist. One of the game's own items has others. */
export function soundTriangles(
  list: Uint32Array,
  positions: Float32Array,
  mesh: string,
  report: Reporter,
): Uint32Array {
  const vertexCount = positions.length / 3;
  const sound = new Uint32Array(list.length);
  let length = 0;
  for (let at = 0; at + 2 < list.length; at += 3) {
    if (Math.max(list[at], list[at + 1], list[at + 2]) >= vertexCount) continue;
    for (let corner = at; corner < at + 3; corner++) sound[length++] = list[corner];
  }
  const count = Math.ceil((list.length - length) / 3);
  report.add(PAINKILLER.TRIANGLES_DROPPED, `${quote(mesh)} has ${plural(count, 'broken triangle')}.`, { count });
  return sound.subarray(0, length);
}

function opposesNormals(indices: Uint32Array, { positions, normals }: Vertices): boolean {
  const faces = faceNormals({ positions, indices });
  let agreement = 0;
  indices.forEach((vertex, corner) => {
    agreement += dot(vec3At(faces, corner - (corner % 3)), vec3At(normals, vertex * 3));
  });
  return agreement < 0;
}

const stripToTriangles = (vertices: Uint16Array): Uint32Array => stripsToTriangles([{ vertices, clockwise: false }]);

/** A run of t triangles spans t + 2 indices of the strip. Where runs would overlap, each starts after the last. */
function stripRuns({ strip, materials }: MeshBody): DrawnRun[] {
  if (materials.length === 0) return [{ triangles: stripToTriangles(strip) }];
  let drawn = 0;
  return materials
    .toSorted((a, b) => a.firstIndex - b.firstIndex)
    .map((run) => {
      const start = Math.max(drawn, run.firstIndex);
      drawn = start + run.triangleCount;
      return { run, triangles: stripToTriangles(strip.subarray(start, drawn + 2)) };
    });
}

function drawnRuns(body: MeshBody, name: string, winding: Winding, report: Reporter): DrawnRun[] {
  const { indices, strip, materials, vertices } = body;
  // One of the game's own models has its list where the strip belongs.
  const isSwapped = indices.length === 0 && strip.length === 3 * sumOf(materials, (run) => run.triangleCount);
  const isStrip = strip.length > 0 && !isSwapped;
  if (isStrip) report.add(PAINKILLER.STRIP_UNPACKED, `${quote(name)} is a strip.`);
  const list = isSwapped ? strip : indices;
  const runs = isStrip
    ? stripRuns(body)
    : placeRuns(materials, list.length, name, report).map(({ run, start, end }) => ({
        run,
        triangles: new Uint32Array(list.subarray(start, end)),
      }));
  return runs.map(({ run, triangles: stored }) => {
    const sound = soundTriangles(stored, vertices.positions, name, report);
    const triangles = winding === 'clockwise' ? reversedWinding(sound) : sound;
    // No file shows which way the game's strips start, so their normals decide.
    return { run, triangles: isStrip && opposesNormals(triangles, vertices) ? reversedWinding(triangles) : triangles };
  });
}

export function bodyToMesh(body: MeshBody, name: string, winding: Winding, report: Reporter): Omit<SourceMesh, 'look'> {
  const normalMap = textureNameOf(body.normalMap);
  if (normalMap)
    report.add(PAINKILLER.DATA_NOT_CONVERTED, `Of the normal map ${quote(normalMap)}, only the name is kept.`);
  if (body.tangents.length > 0) report.add(PAINKILLER.DATA_NOT_CONVERTED, `${quote(name)} has tangents.`);
  const parts = drawnRuns(body, name, winding, report).map(({ run, triangles }) => ({
    triangles,
    slots: run && createSlots({ color: createSlot(run.texture), lightmap: createSlot(body.lightmap ?? '') }),
  }));
  const extras = { normalMap: normalMap || undefined, unknownName: body.unknownName || undefined };
  return { name, vertices: body.vertices, parts, extras };
}
