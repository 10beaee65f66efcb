// A 3DS as Blitz3D reads it: an entity for each mesh, which the keyframer's nodes then hang below each other.
import { getOrCreate } from '../../core/collections.js';
import { quote } from '../../core/diagnostics.js';
import { checkDepth } from '../../core/limits.js';
import { determinant, inverseOf, multiply, transformPoints } from '../../core/math/matrix.js';
import { multiplyQuats, normalizedQuat, type Quat, quatFromTurn } from '../../core/math/quaternion.js';
import { lengthOf, scaled, type Vec3, vec3At } from '../../core/math/vector.js';
import type { Key, Max3dsChunk, Max3dsDocument } from '../../formats/max3ds/document.js';
import {
  colorIn,
  DUMMY,
  firstOf,
  geometryOf,
  NO_PARENT,
  type Outline,
  outline,
} from '../../formats/max3ds/rules/outline.js';
import { createPrimitive } from '../../scene/create.js';
import { createAnimator, hasKeys, sortedKeys } from './animator.js';
import { BLITZ3D } from './codes.js';
import { createEntity, localMatrix, setLocalMatrix, worldMatrix } from './entity.js';
import { EPSILON } from './loader-matrix.js';
import { brushMerger, findBrushTexture, type Loading, type Purpose, plainBrush } from './loading.js';
import { surfacesOf, surfacesOfEntity } from './surfaces.js';
import type { Brush, Entity, EntityKeys, Keys, Rotation } from './types.js';

type BrushFinder = (material: Max3dsChunk[] | undefined) => Promise<Brush>;

function brushFinder({ decode }: Outline, loading: Loading): BrushFinder {
  const merged = brushMerger();
  const known = new Map<Max3dsChunk[] | undefined, Promise<Brush>>();
  const open: BrushFinder = async (material) => {
    const name = decode(firstOf(firstOf(material, 'diffuseMap'), 'mapFile') ?? '');
    const texture = await findBrushTexture(name, loading);
    const color = colorIn(firstOf(material, 'diffuse'));
    return merged({ ...plainBrush(), ...(texture ? { texture } : color && { color: scaled(color, 255) }) });
  };
  return (material) => getOrCreate(known, material, () => open(material));
}

async function fillEntity(
  entity: Entity,
  mesh: Max3dsChunk[],
  file: Outline,
  loading: Loading,
  findBrush?: BrushFinder,
): Promise<void> {
  const { matrix, report } = loading;
  const { positions, uvs, corners, faces, matrix: stored } = geometryOf(mesh, entity.name, file, report);
  const placement = matrix.frame(stored);
  if (determinant(placement) < 0) report.add(BLITZ3D.TRANSFORM_CHANGED, `The mesh ${quote(entity.name)} mirrors.`);
  setLocalMatrix(entity, placement);
  if (!findBrush) return;
  const order = matrix.flips ? [0, 2, 1] : [0, 1, 2];
  const groups: [Brush, number[]][] = [];
  for (const [material, own] of faces)
    groups.push([await findBrush(material), own.flatMap((face) => order.map((corner) => corners[face * 3 + corner]))]);
  const local = transformPoints(inverseOf(placement), matrix.points(positions));
  const surfaces = surfacesOf(createPrimitive(local, new Uint32Array(), { uvs: uvs ? [uvs] : [] }), groups);
  entity.surfaces = surfacesOfEntity([{ surfaces, hasNormals: false }]);
}

function keysOf(chunks: Max3dsChunk[], length: number, { matrix }: Loading): EntityKeys {
  const convert = <Stored, Value>(keys: Key<Stored>[] = [], change: (stored: Stored) => Value): Keys<Value> => {
    const all = keys.map(({ frame, value }) => [frame, change(value)] as const);
    return sortedKeys(new Map(all.filter(([frame]) => frame <= length)));
  };
  let sum: Quat = [0, 0, 0, 1];
  const turnOn = (turn: number[]): Rotation => {
    const axis = vec3At(turn, 1);
    const step = quatFromTurn(matrix.position(axis), matrix.flips ? turn[0] : -turn[0]);
    if (lengthOf(axis) > EPSILON) sum = normalizedQuat(multiplyQuats(step, sum));
    return [sum[3], 0 - sum[0], 0 - sum[1], 0 - sum[2]];
  };
  // Scale keys keep their signs, unlike those of .x.
  const vector = (stored: Vec3): Vec3 => matrix.position(stored);
  return {
    position: convert(firstOf(chunks, 'positionTrack')?.keys, vector),
    scale: convert(firstOf(chunks, 'scaleTrack')?.keys, vector),
    rotation: convert(firstOf(chunks, 'rotationTrack')?.keys, turnOn),
  };
}

/** The mesh keeps its place in the world, and its vertices move against the pivot. */
function hang(mesh: Entity, parent: Entity, pivot: Vec3): void {
  for (const surface of mesh.surfaces) surface.positions = surface.positions.map((value, at) => value - pivot[at % 3]);
  setLocalMatrix(mesh, multiply(inverseOf(worldMatrix(parent)), localMatrix(mesh)));
  mesh.parent = parent;
  parent.children.push(mesh);
}

export async function load3ds(document: Max3dsDocument, loading: Loading, purpose: Purpose): Promise<Entity> {
  const { matrix, report, limits } = loading;
  const file = outline(document, loading.textEncoding, loading.report);
  const findBrush = purpose === 'keys' ? undefined : brushFinder(file, loading);
  const root = createEntity('');
  const loose = new Set<Entity>();
  const unused = new Map<string, Entity>();
  for (const { name, chunks } of file.objects) {
    const mesh = firstOf(chunks, 'mesh');
    if (!mesh) continue;
    const entity: Entity = { ...createEntity(file.decode(name)), parent: root };
    await fillEntity(entity, mesh, file, loading, findBrush);
    loose.add(entity);
    unused.set(name, entity);
  }

  const byId = new Map([[NO_PARENT, { entity: root, depth: 0 }]]);
  const keys = new Map<Entity, EntityKeys>();
  for (const { header, chunks } of file.nodes.filter(({ tag }) => tag === 'objectNode')) {
    const parent = byId.get(header.parent);
    const isDummy = header.name === DUMMY;
    const entity =
      parent &&
      (isDummy
        ? createEntity(file.decode(firstOf(chunks, 'instanceName') ?? ''), parent.entity)
        : unused.get(header.name));
    if (!entity) {
      report.add(
        BLITZ3D.KEYS_IGNORED,
        `The node ${quote(file.decode(header.name))} has no ${parent ? 'mesh of its own' : 'parent that Blitz3D knows'}.`,
      );
      continue;
    }
    checkDepth(parent.depth + 1, limits);
    if (!isDummy) hang(entity, parent.entity, matrix.position(firstOf(chunks, 'pivot') ?? [0, 0, 0]));
    unused.delete(header.name);
    loose.delete(entity);
    const own = keysOf(chunks, file.length ?? 0, loading);
    if (hasKeys(own)) keys.set(entity, own);
    const id = firstOf(chunks, 'nodeId') ?? NO_PARENT;
    if (id !== NO_PARENT) byId.set(id, { entity, depth: parent.depth + 1 });
  }
  root.children = [...loose, ...root.children];
  if (file.length !== undefined) root.animator = createAnimator({ length: file.length, keys });
  if (file.objects.some(({ chunks }) => !firstOf(chunks, 'mesh'))) {
    report.add(BLITZ3D.DATA_IGNORED, 'Blitz3D reads no lights and no cameras.');
  }
  return root;
}
