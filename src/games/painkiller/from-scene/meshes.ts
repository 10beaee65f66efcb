// What writing MPK, DAT and PKMDL share: from a scene's meshes to the game's, within the 16-bit limits.
import { groupBy, sumOf } from '../../../core/collections.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import type { MeshBody } from '../../../formats/painkiller/document/container.js';
import { MAX_U16, type StoredName } from '../../../formats/painkiller/document/fields.js';
import type { Run, Vertices } from '../../../formats/painkiller/document/mesh.js';
import { meshWideTextures, type Slots } from '../../../formats/painkiller/document/slots.js';
import { SCENE } from '../../../scene/codes.js';
import { createPrimitive } from '../../../scene/create.js';
import { sampledUvs } from '../../../scene/geometry/bake.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { batchWithinLimits } from '../../../scene/geometry/split.js';
import { mergePrimitives, triangleCount, vertexCount } from '../../../scene/geometry/vertices.js';
import type { Primitive, Scene } from '../../../scene/types.js';
import { type NodeExtras, reportBadExtras } from '../extras.js';
import { type Home, layoutOf } from '../folders/layout.js';
import { missingKeywords } from '../rules/keywords.js';
import type { GameNames } from '../rules/names.js';
import { type GameMaterial, isInvisible, SlotFiller, type SlotSupport } from './materials.js';
import type { SceneMesh } from './nodes.js';

/** With no more than these, every run of an MPK mesh starts at an index that 16 bits can hold. */
const SAFE_TRIANGLES = MAX_U16 / 3;

interface Part {
  primitive: Primitive;
}

/** Only the start of a run is limited to 21,845 triangles, so the last run of a legal mesh may reach further. */
function hasLegalRuns(primitives: Primitive[]): boolean {
  const last = sumOf(primitives.slice(-1), triangleCount);
  return last <= MAX_U16 && sumOf(primitives, triangleCount) - last <= SAFE_TRIANGLES;
}

/**
 * The parts of each piece, in their order. `hasShortRuns` says that a run's start and length have 16 bits too. A piece
 * then has at most 65,535 indices, which every reader takes, unless it `wasLong` in the file that it came from.
 */
function dividePieces<Of extends Part>(parts: Of[], hasShortRuns: boolean, wasLong = false): Of[][] {
  const primitives = parts.map(({ primitive }) => primitive);
  const runsFit = wasLong ? hasLegalRuns(primitives) : sumOf(primitives, triangleCount) <= SAFE_TRIANGLES;
  if (sumOf(primitives, vertexCount) <= MAX_U16 && (runsFit || !hasShortRuns)) return [parts];
  const limits = { maxVertices: MAX_U16, maxTriangles: hasShortRuns ? SAFE_TRIANGLES : Infinity };
  return batchWithinLimits(parts, limits);
}

export interface MeshFormat extends SlotSupport {
  homes: Home[];
  /** A run's start and length have 16 bits. */
  hasShortRuns: boolean;
}

export interface GameMesh extends Pick<Primitive, 'influences'> {
  name: string;
  extras: NodeExtras;
  vertices: Vertices;
  /** Counter-clockwise. */
  triangles: Uint32Array;
  runs: (Run & Slots)[];
}

interface Part extends GameMaterial {
  primitive: Primitive;
  /** What its material adds to the mesh's name. */
  keywords: string;
}

/** Only what the game's vertices have, with the UVs that the textures are sampled at. */
function toGameVertices(given: Primitive, { textures }: GameMaterial, hasLightmaps: boolean): Primitive {
  const primitive = withNormals(given);
  const { positions, indices, normals, influences } = primitive;
  const uvs = [sampledUvs(primitive, textures.color)];
  const onSecondSet = textures.lightmap ?? textures.mask;
  const hasSpareSet = hasLightmaps && primitive.uvs.length > 1 && textures.color?.uvSet !== 1;
  if (onSecondSet || hasSpareSet) uvs.push(sampledUvs(primitive, onSecondSet, 1));
  return createPrimitive(positions, indices, { normals, uvs, influences });
}

async function partsOf(mesh: SceneMesh, surfaces: SlotFiller, format: MeshFormat, report: Reporter): Promise<Part[]> {
  const parts: Part[] = [];
  const name = quote(mesh.name);
  for (const given of mesh.primitives) {
    if (!mesh.isHidden && isInvisible(given.material)) {
      report.add(PAINKILLER.HELPER_UNNAMED, `${name} has an invisible material.`);
      continue;
    }
    const surface = await surfaces.surfaceOf(given.material);
    const primitive = toGameVertices(given, surface, format.hasLightmaps);
    if (!given.normals) report.add(SCENE.NORMALS_GENERATED, `${name} has no normals.`);
    if (mesh.isHidden && surface.textures.color && !surface.isKept && !isInvisible(given.material)) {
      report.add(PAINKILLER.NAME_HIDES_MESH, `The game will not draw ${name}.`);
    }
    if (!mesh.isHidden && primitive.uvs.length > 1 && !surface.lightmap && !surface.isKept) {
      report.add(PAINKILLER.LIGHTMAP_NOT_GIVEN, `${name} has two UV sets and no lightmap.`);
    }
    parts.push({ ...surface, primitive, keywords: mesh.isHidden ? '' : missingKeywords(mesh.name, given.material) });
  }
  return parts;
}

/** Keywords, the vertex layout, the lightmap and the mask hold for a whole mesh. What is in no run goes last. */
function groupAlike(parts: Part[]): Part[][] {
  const kindOf = ({ keywords, primitive, lightmap, mask }: Part): string =>
    JSON.stringify([keywords, primitive.uvs.length, lightmap, mask]);
  const [first = [], ...others] = groupBy(
    parts.filter(({ slots }) => slots),
    kindOf,
  ).values();
  return [[...first, ...parts.filter(({ slots }) => !slots)], ...others].filter((group) => group.length > 0);
}

function runsOf(parts: Part[]): GameMesh['runs'] {
  let nextIndex = 0;
  const runs = parts.flatMap(({ slots, primitive }) => {
    const firstIndex = nextIndex;
    nextIndex += primitive.indices.length;
    return slots ? [{ ...slots, firstIndex, triangleCount: triangleCount(primitive) }] : [];
  });
  // Runs may rely on another one to name the mesh's lightmap or mask, and that one may be gone.
  const named = meshWideTextures(runs);
  for (const key of ['lightmap', 'mask'] as const) {
    const name = parts[0][key];
    if (name !== '' && name !== named[key]) for (const run of runs) run[key] = { ...run[key], name };
  }
  return runs;
}

function toGameMesh(name: string, extras: NodeExtras, parts: Part[]): GameMesh {
  const { positions, normals, uvs, indices, influences } = mergePrimitives(parts.map(({ primitive }) => primitive));
  const vertices = { positions, normals: normals as Float32Array, uvs: uvs[0], lightmapUvs: uvs[1] };
  return { name, extras, vertices, triangles: indices, runs: runsOf(parts), influences };
}

/** Gives each scene mesh its pieces. */
export async function buildMeshes(
  scene: Scene,
  meshes: SceneMesh[],
  { format, names }: { format: MeshFormat; names: GameNames },
  job: Job,
): Promise<{ pieces: Map<SceneMesh, GameMesh[]>; stored: Set<object> }> {
  const { report } = job;
  reportBadExtras(scene, report);
  const surfaces = await SlotFiller.open(scene, layoutOf(job.path, format.homes), format, job);
  const pieces = new Map<SceneMesh, GameMesh[]>();
  for (const mesh of meshes) {
    const groups = groupAlike(await partsOf(mesh, surfaces, format, report));
    const made = groups
      .flatMap((group) => dividePieces(group, format.hasShortRuns, mesh.extras.isLong))
      .map((parts) => {
        const name = mesh.name + parts[0].keywords;
        if (name !== mesh.name) report.add(PAINKILLER.NAME_CHANGED, `${quote(mesh.name)} became ${quote(name)}.`);
        return toGameMesh(name, mesh.extras, parts);
      });
    if (made.length > 1)
      report.add(PAINKILLER.MESH_SPLIT, `${quote(mesh.name)} became ${plural(made.length, 'mesh', 'meshes')}.`);
    pieces.set(mesh, made);
  }
  // First pieces are named first, so that "wall_2" stays the name of the mesh that had it.
  for (const [first] of pieces.values()) if (first) first.name = names.take(first.name, first.extras);
  for (const [, ...rest] of pieces.values()) for (const piece of rest) piece.name = names.take(piece.name);
  return { pieces, stored: surfaces.stored };
}

/** How a format's exporters say that there is no such image. */
export type BlankNames = Record<'lightmap' | 'normalMap', StoredName>;

export function meshToBody({ vertices, runs, extras }: GameMesh, indices: Uint16Array, blank: BlankNames): MeshBody {
  return {
    unknownName: extras.unknownName ?? null,
    lightmap: meshWideTextures(runs).lightmap || blank.lightmap,
    normalMap: extras.normalMap ?? blank.normalMap,
    materials: runs.map(({ color, firstIndex, triangleCount }) => ({ texture: color.name, firstIndex, triangleCount })),
    indices,
    strip: new Uint16Array(),
    vertices,
    tangents: new Float32Array(),
  };
}
