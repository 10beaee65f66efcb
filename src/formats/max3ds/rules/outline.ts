// A document's chunks, put together into materials, objects and nodes.

import { dataOf } from '../../../core/binary/layout.js';
import { groupBy } from '../../../core/collections.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { identityMatrix, type Mat4, matrixFromAxes } from '../../../core/math/matrix.js';
import { scaled, type Vec3 } from '../../../core/math/vector.js';
import { type NameDecoder, nameDecoder } from '../../../core/text/stored-names.js';
import type { TextEncoding } from '../../../core/text/text.js';
import { soundTriangles } from '../../../scene/repair/stray-triangles.js';
import { MAX3DS } from '../codes.js';
import type { Contents, Max3dsChunk, Max3dsDocument } from '../document.js';

export const DUMMY = '$$$DUMMY';
export const NO_PARENT = 0xffff;

export interface KeyframerNode {
  tag: string;
  /** As stored, or else its place among all the nodes. */
  id: number;
  header: Contents['nodeHeader'];
  chunks: Max3dsChunk[];
}

/** Names are as stored, since they are what the parts are matched by. */
export interface Outline extends NameDecoder {
  materials: Map<string, Max3dsChunk[]>;
  objects: Contents['object'][];
  nodes: KeyframerNode[];
  /** In frames. Undefined without a keyframer. */
  length?: number;
}

/** A mesh in world space. Each face has three of `corners`, and one smoothing mask. */
export interface Geometry {
  positions: Float32Array;
  /** With the origin at the top left. */
  uvs?: Float32Array;
  corners: Uint32Array;
  smoothing: Uint32Array;
  matrix: Mat4;
  /** The numbers of the sound faces, by their material, in order of first use. */
  faces: Map<Max3dsChunk[] | undefined, number[]>;
}

export function firstOf<Tag extends keyof Contents>(
  chunks: Max3dsChunk[] | undefined,
  tag: Tag,
): Contents[Tag] | undefined {
  return chunks?.find((found) => found.tag === tag)?.data as Contents[Tag] | undefined;
}

/** The colour among these chunks, from 0 to 1. */
export function colorIn(chunks: Max3dsChunk[] | undefined): Vec3 | undefined {
  const fromBytes = (color: Vec3 | undefined): Vec3 | undefined => color && scaled(color, 1 / 255);
  const plain = firstOf(chunks, 'color') ?? fromBytes(firstOf(chunks, 'colorBytes'));
  return plain ?? firstOf(chunks, 'gammaColor') ?? fromBytes(firstOf(chunks, 'gammaColorBytes'));
}

function mapFilesOf(material: Max3dsChunk[]): string[] {
  const maps = material.filter(({ tag }) => /(Map|Mask)$/.test(tag));
  return maps.flatMap(({ data }) => dataOf(data as Max3dsChunk[], 'mapFile'));
}

export function outline({ chunks }: Max3dsDocument, encoding: TextEncoding | undefined, report: Reporter): Outline {
  const edited = dataOf(chunks, 'editor').flat();
  const keyframers = dataOf(chunks, 'keyframer');
  const materials = new Map(dataOf(edited, 'material').map((own) => [firstOf(own, 'materialName') ?? '', own]));
  const objects = dataOf(edited, 'object');
  const nodes = keyframers
    .flat()
    .filter(({ tag }) => tag.endsWith('Node'))
    .flatMap(({ tag, data }, place) => {
      const own = data as Max3dsChunk[];
      const header = firstOf(own, 'nodeHeader');
      return header ? { tag, id: firstOf(own, 'nodeId') ?? place, header, chunks: own } : [];
    });
  const names = [
    ...[...materials].flatMap(([name, own]) => [name, ...mapFilesOf(own)]),
    ...objects.map(({ name }) => name),
    ...nodes.flatMap((node) => dataOf(node.chunks, 'instanceName')),
  ];
  const length = keyframers.length > 0 ? (firstOf(keyframers.flat(), 'timeline')?.length ?? 0) : undefined;
  return { ...nameDecoder(names, encoding, report), materials, objects, nodes, length };
}

function materialsByFace(
  groups: Contents['faceMaterial'][],
  count: number,
  file: Outline,
  report: Reporter,
): (Max3dsChunk[] | undefined)[] {
  const byFace = new Array<Max3dsChunk[] | undefined>(count);
  for (const { name, faces } of groups.filter((group) => group.faces.length > 0)) {
    const material = file.materials.get(name);
    if (!material) report.add(MAX3DS.REFERENCE_IGNORED, `There is no material ${quote(file.decode(name))}.`);
    const own = faces.filter((face) => face < count);
    const strays = faces.length - own.length;
    report.add(
      MAX3DS.REFERENCE_IGNORED,
      `${quote(file.decode(name))} lists ${plural(strays, 'face')} that a mesh lacks.`,
      { count: strays },
    );
    for (const face of own) byFace[face] = material;
  }
  return byFace;
}

export function geometryOf(mesh: Max3dsChunk[], name: string, file: Outline, report: Reporter): Geometry {
  const positions = firstOf(mesh, 'vertices') ?? new Float32Array();
  const vertexCount = positions.length / 3;
  const { corners: stored = new Uint16Array(), chunks = [] } = firstOf(mesh, 'faces') ?? {};
  const count = stored.length / 4;
  const corners = new Uint32Array(count * 3).map((_, at) => stored[at + Math.floor(at / 3)]);
  const smoothing = new Uint32Array(count);
  smoothing.set(firstOf(chunks, 'smoothing')?.subarray(0, count) ?? []);

  const materials = materialsByFace(dataOf(chunks, 'faceMaterial'), count, file, report);
  const sound = soundTriangles(count, (corner) => corners[corner] < vertexCount, name, report);
  const given = firstOf(mesh, 'uvs');
  const uvs = given?.length
    ? new Float32Array(vertexCount * 2).map((_, at) => (at % 2 ? 1 - (given[at] ?? 0) : (given[at] ?? 0)))
    : undefined;
  const axes = firstOf(mesh, 'matrix') as [Vec3, Vec3, Vec3, Vec3] | undefined;
  const matrix = axes?.flat().every(Number.isFinite) ? matrixFromAxes(...axes) : identityMatrix();
  return { positions, uvs, corners, smoothing, matrix, faces: groupBy(sound, (face) => materials[face]) };
}
