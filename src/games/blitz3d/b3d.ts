// A B3D as Blitz3D reads it. A node is finished only after its children, which decides who gets bones and keys.

import { dataOf } from '../../core/binary/layout.js';
import { getOrCreate, nodesUnder } from '../../core/collections.js';
import { plural, quote, RelicmeshError } from '../../core/diagnostics.js';
import { identityMatrix, inverseOf } from '../../core/math/matrix.js';
import { clamp, scaled, type Vec3, vec3At, vec4At } from '../../core/math/vector.js';
import { B3D } from '../../formats/b3d/codes.js';
import type { B3dBone, B3dDocument, B3dMesh, B3dNode } from '../../formats/b3d/document.js';
import { brushFinder, type FoundBrush, TEXTURE_FLAGS } from '../../formats/b3d/rules/brushes.js';
import { keysOf } from '../../formats/b3d/rules/keys.js';
import { geometryOf, influencesOf } from '../../formats/b3d/rules/meshes.js';
import { type Branch, outline } from '../../formats/b3d/rules/outline.js';
import { missingImage } from '../../scene/create.js';
import { anchorUnweighted } from '../../scene/geometry/influences.js';
import { vertexCount } from '../../scene/geometry/vertices.js';
import type { ChannelPath, Influences } from '../../scene/types.js';
import { createAnimator, hasKeys } from './animator.js';
import { BLITZ3D } from './codes.js';
import { createEntity, worldMatricesUnder } from './entity.js';
import { brushMerger, findBrushTexture, type Loading, type Purpose, plainBrush } from './loading.js';
import { surfacesOf, surfacesOfEntity } from './surfaces.js';
import type { Brush, Entity, EntityKeys, Keys } from './types.js';

const MOST_WEIGHTS = 4;
const MOST_BONES = 254;
const NO_WEIGHTS: B3dBone = { vertices: new Int32Array(), weights: new Float32Array() };

/** A mesh whose node is being read, with the BONE that gave each number its weights. Number 0 is the mesh itself. */
type OpenMesh = Map<number, B3dBone>;

function entityKeysOf(node: B3dNode): EntityKeys {
  const keys = <Value>(path: ChannelPath, at: (values: Float32Array, key: number) => Value): Keys<Value> => {
    const { frames, values } = keysOf(node, path);
    return { frames, values: frames.map((_, key) => at(values, key)) };
  };
  const vector = (values: Float32Array, key: number): Vec3 => vec3At(values, key * 3);
  return {
    position: keys('translation', vector),
    scale: keys('scale', vector),
    rotation: keys('rotation', (values, key) => vec4At(values, key * 4)),
  };
}

function brushOf({ color, layers: stored, ...settings }: FoundBrush): Brush {
  const layers = stored.map(
    (layer) => layer && { ...layer, flags: layer.flags | TEXTURE_FLAGS.color | TEXTURE_FLAGS.mipmaps },
  );
  return {
    ...settings,
    color: scaled(vec3At(color, 0), 255),
    alpha: color[3],
    texture: layers.find(Boolean)?.image,
    layers,
  };
}

/** The largest weights of each vertex, scaled to sum to 1. A vertex with none follows the mesh. */
function strongest({ width, joints, weights }: Influences): Influences {
  const length = (weights.length / width) * MOST_WEIGHTS;
  const kept = { width: MOST_WEIGHTS, joints: new Uint16Array(length), weights: new Float32Array(length) };
  const slots = Array.from({ length: width }, (_, slot) => slot);
  for (let from = 0, to = 0; to < length; from += width, to += MOST_WEIGHTS) {
    const best = slots.toSorted((a, b) => weights[from + b] - weights[from + a]).slice(0, MOST_WEIGHTS);
    const sum = best.reduce((total, slot) => total + weights[from + slot], 0);
    for (const [place, slot] of best.entries()) {
      kept.joints[to + place] = joints[from + slot];
      kept.weights[to + place] = weights[from + slot] / sum || 0;
    }
  }
  anchorUnweighted(kept, 0);
  return kept;
}

/** The mesh has no parent yet when it is bound, so its own transform cancels out and those above it do not. */
function bind(mesh: Entity, bones: Entity[]): Entity['bones'] {
  const worlds = worldMatricesUnder(mesh);
  return bones.map((entity) => ({
    entity,
    inverseBind: inverseOf(worlds.get(entity) ?? identityMatrix()),
  }));
}

class B3dReading {
  /** Read, and not yet given to a mesh. */
  #bones: Entity[] = [];
  /** Of finished nodes, and not yet given to an animator. */
  readonly keys = new Map<Entity, EntityKeys>();
  readonly #brushes = new Map<number, Promise<Brush | undefined>>();
  readonly #merged = brushMerger();

  constructor(
    private readonly findBrush: (number: number) => Promise<FoundBrush | undefined>,
    private readonly loading: Loading,
    private readonly purpose: Purpose,
  ) {}

  async read({ name, stored, children }: Branch, parent?: Entity, meshAbove?: OpenMesh): Promise<Entity> {
    const entity = createEntity(name, parent);
    Object.assign(entity, { position: [...stored.position], scale: [...stored.scale], rotation: [...stored.rotation] });
    const mesh = dataOf(stored.chunks, 'MESH').at(-1);
    const open = mesh ? new Map() : meshAbove;
    for (const bone of dataOf(stored.chunks, 'BONE')) {
      this.#bones.push(entity);
      open?.set(this.#bones.length, bone);
    }
    for (const child of children) await this.read(child, entity, open);
    const keys = entityKeysOf(stored);
    if (hasKeys(keys)) this.keys.set(entity, keys);

    const length = Math.max(0, dataOf(stored.chunks, 'ANIM').at(-1)?.frames ?? 0);
    if (mesh && this.#bones.length > 0) {
      const bones = [entity, ...this.#bones];
      this.#bones = [];
      if (this.purpose === 'anim') entity.bones = bind(entity, bones);
      entity.animator = { ...createAnimator({ length, keys: this.#takeKeys(bones) }), entities: bones };
    } else if (length > 0) entity.animator = createAnimator({ length, keys: this.#takeKeys(nodesUnder([entity])) });
    if (mesh && this.purpose !== 'keys') await this.#addMesh(entity, mesh, open as OpenMesh);
    return entity;
  }

  #takeKeys(entities: Entity[]): Map<Entity, EntityKeys> {
    const taken = new Map<Entity, EntityKeys>();
    for (const entity of entities) {
      const keys = this.keys.get(entity);
      if (keys) taken.set(entity, keys);
      this.keys.delete(entity);
    }
    return taken;
  }

  #brush(number: number): Promise<Brush | undefined> {
    return getOrCreate(this.#brushes, number, async () => {
      const found = await this.findBrush(number);
      return found && this.#merged(brushOf(found));
    });
  }

  #influences({ name, bones = [] }: Entity, open: OpenMesh, count: number): Influences | undefined {
    const { report } = this.loading;
    if (bones.length === 0) {
      if (open.size > 0 && this.purpose === 'anim')
        report.add(BLITZ3D.SKIN_CHANGED, `A mesh below ${quote(name)} takes its bones.`);
      return undefined;
    }
    if (bones.length > MOST_BONES + 1)
      report.add(
        BLITZ3D.SKIN_CHANGED,
        `${quote(name)} has ${plural(bones.length - 1, 'bone')}, which Blitz3D garbles. They are all kept here.`,
      );
    const all = influencesOf(
      bones.map((_, number) => open.get(number) ?? NO_WEIGHTS),
      count,
      name,
      this.loading,
    );
    if (all.width > MOST_WEIGHTS)
      report.add(BLITZ3D.SKIN_CHANGED, `${quote(name)} keeps only the four largest weights of a vertex.`);
    return strongest(all);
  }

  async #addMesh(entity: Entity, mesh: B3dMesh, open: OpenMesh): Promise<void> {
    const { whole, triangles } = geometryOf(mesh, entity.name, this.loading.report);
    const count = vertexCount(whole);
    const groups: [Brush, Uint32Array][] = [];
    for (const [number, indices] of triangles)
      groups.push([(await this.#brush(number)) ?? this.#merged(plainBrush()), indices]);
    const colors = whole.colors.map((set) => set.map((value) => Math.trunc(Math.fround(clamp(value, 0, 1) * 255))));
    const vertices = { ...whole, colors, influences: this.#influences(entity, open, count) };
    entity.surfaces = surfacesOfEntity([
      { surfaces: surfacesOf(vertices, groups), hasNormals: whole.normals !== undefined },
    ]);
    if (this.purpose === 'anim') entity.brush = await this.#brush(mesh.brush);
    else if (mesh.brush !== -1)
      this.loading.report.add(BLITZ3D.DATA_IGNORED, `LoadMesh leaves out the brush of all ${quote(entity.name)}.`);
  }
}

export async function loadB3d(document: B3dDocument, loading: Loading, purpose: Purpose): Promise<Entity> {
  const { report } = loading;
  if (document.version > 1)
    throw new RelicmeshError(B3D.BAD_FILE, `Blitz3D loads no B3D of version ${document.version}.`);
  const file = outline(document, loading.textEncoding, loading.report);
  const last = file.roots.at(-1);
  if (!last) return createEntity('');
  if (file.roots.length > 1) report.add(BLITZ3D.DATA_IGNORED, `Only the last top node, ${quote(last.name)}, is kept.`);
  const findBrush = brushFinder(
    file,
    async (name) => (await findBrushTexture(name, loading)) ?? missingImage(name),
    loading,
  );
  const reading = new B3dReading(findBrush, loading, purpose);
  const root = await reading.read(last);
  for (const { name } of purpose === 'mesh' ? [] : reading.keys.keys()) {
    report.add(BLITZ3D.KEYS_IGNORED, `No animator moves ${quote(name)}.`);
  }
  return root;
}
