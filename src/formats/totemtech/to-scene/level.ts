// The tree of NODEs, each with what it shows.

import { getOrCreate, groupBy, nodesUnder } from '../../../core/collections.js';
import { plural } from '../../../core/diagnostics.js';
import { linearColor } from '../../../core/math/color.js';
import { hasShear } from '../../../core/math/decompose.js';
import { identityMatrix, invert, type Mat4, matrixAt, multiply } from '../../../core/math/matrix.js';
import { subtract, vec3At } from '../../../core/math/vector.js';
import { areAlike } from '../../../scene/animation/rig.js';
import { createFrameNodes, type FrameNodes } from '../../../scene/animation/shear.js';
import { createNode } from '../../../scene/create.js';
import { createHelperGroup, createHelperMaterial } from '../../../scene/geometry/helper-geometry.js';
import { fullIntensity } from '../../../scene/lights.js';
import type { Extras, Mesh, Primitive, SceneNode } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { hashName } from '../document/names.js';
import { typeNameOf } from '../document/records/index.js';
import { textOf } from '../document/records/media.js';
import type { Node } from '../document/records/node.js';
import type { Resource } from '../document/types.js';
import { walkForest } from '../rules/forest.js';
import type { Library } from '../rules/library.js';
import { numbersToJson } from '../rules/lod-json.js';
import { isModel } from '../rules/models.js';
import { salvageNode } from '../rules/salvage.js';
import { composeGame, createGameFrame, fromStored } from '../rules/transform.js';
import type { ModelBuilder } from './models.js';
import { billboardPrimitives, createAimedNode, volumePrimitives } from './props.js';
import { skeletonsOfNode } from './skins.js';

export type LevelNode = Node & { id: number };

/** The markers that SpongeBob's editor shows for scripts, and the game does not. The last is spelt so. */
const PLACEHOLDERS = ['SCRIPT_OBJ', 'SCRIPT_DAMAGE_OBJ', 'DAMGEAGENT'].map((name) =>
  hashName(`DB:>GAMEOBJ>${name}.TLOD`),
);
const CAMERA_NEAR = 0.1;

export function levelNodes(library: Library): LevelNode[] {
  return library.own.flatMap((resource) => {
    const isOpaqueNode = resource.type === 'opaque' && typeNameOf(resource) === 'NODE';
    const node = resource.type === 'NODE' ? resource.data : isOpaqueNode && salvageNode(resource, library);
    return node ? { ...node, id: resource.id } : [];
  });
}

function frameAt(name: string, matrix: Mat4): FrameNodes {
  return createFrameNodes(name, matrix, hasShear(matrix));
}

/** The world matrix is what the game draws with, so it wins; then the local matrix; then the fields. */
function placeNode(node: LevelNode, above: Mat4 | undefined, library: Library): FrameNodes & { world: Mat4 } {
  const name = library.names.stemOf(node.id);
  const transform = fromStored(node);
  const parentWorld = above ?? identityMatrix();
  const inverse = node.world[15] === 1 ? invert(parentWorld) : undefined;
  let local = matrixAt(node.local);
  const fitsWorld = !inverse || areAlike(multiply(parentWorld, local), node.world);
  if (inverse && !fitsWorld) local = multiply(inverse, matrixAt(node.world));
  const fitsFields = areAlike(local, composeGame(transform));
  if (!fitsFields && (above || node.parent === 0)) {
    const message = `The ${fitsWorld ? 'local' : 'world'} matrix of ${library.label(node.id)} is not that of its fields.`;
    library.context.report.add(TOTEM.MATRIX_MISMATCH, message);
  }
  return {
    ...(fitsFields ? createGameFrame(name, transform) : frameAt(name, local)),
    world: multiply(parentWorld, local),
  };
}

/** What glTF lacks of a resource that is no model. */
function describeResource(resource: Resource | undefined): Extras {
  switch (resource?.type) {
    case 'ROTSHAPE':
      return { billboard: resource.data.mode === 0 ? 'upright' : 'facing' };
    case 'LIGHT':
      return { ambient: numbersToJson(resource.data.ambient) };
    case 'OMNI':
      return { innerRange: numbersToJson(resource.data.innerRange) };
    case 'HFOG':
      return { fogColor: numbersToJson(resource.data.color) };
    case 'SPLINE': {
      const { points, segments } = resource.data;
      const controls = segments.map(({ from, fromHandle, toHandle, to }) => [from, fromHandle, toHandle, to]);
      return { spline: numbersToJson({ points, segments: controls }) };
    }
    default:
      return {};
  }
}

class LevelBuilder {
  readonly #library: Library;
  readonly #helpers: SceneNode[] = [];
  readonly #helperMaterial = createHelperMaterial();
  readonly #meshes = new Map<object, Mesh>();
  readonly #descriptions = new Map<Resource | undefined, { extras: Extras; size: number }>();
  readonly #undrawn: Resource[] = [];

  constructor(private readonly models: ModelBuilder) {
    this.#library = models.shared.library;
  }

  build(nodes: LevelNode[]): SceneNode[] {
    const library = this.#library;
    const roots: SceneNode[] = [];
    walkForest(nodes, library, (node, parent?: FrameNodes & { world: Mat4 }) => {
      if (!parent) library.follow(node.parent, node.id, 'NODE');
      const placed = placeNode(node, parent?.world, library);
      (parent?.inner.children ?? roots).push(placed.outer);
      const resource = library.follow(node.resource, node.id);
      placed.outer.extras = { totemtech: this.#describe(node, resource) };
      if (resource) this.#show(resource, node, placed.inner, placed.world);
      return placed;
    });
    for (const [type, { length: count }] of groupBy(this.#undrawn, typeNameOf)) {
      const message = `What ${plural(count, 'node')} of type ${type} would show is not drawn.`;
      library.context.report.add(TOTEM.NOT_CONVERTED, message, { count });
    }
    return this.#helpers.length > 0 ? [...roots, createHelperGroup(this.#helpers)] : roots;
  }

  #describe(node: LevelNode, resource: Resource | undefined): Extras {
    const library = this.#library;
    const nameOf = (id: number): string | undefined => (id === 0 ? undefined : library.names.nameOf(id));
    const userDefine = library.get(node.userDefine, node.id, 'USERDEFINE')?.data;
    const { extras, size } = getOrCreate(this.#descriptions, resource, () => {
      const extras = describeResource(resource);
      return { extras, size: JSON.stringify(extras).length };
    });
    this.models.budget.spend(size + (userDefine?.content.length ?? 0), 'The scene');
    return {
      name: nameOf(node.id),
      resource: nameOf(node.resource),
      flags: node.flags,
      light: nameOf(node.light),
      fog: nameOf(node.fog),
      userDefine: userDefine && textOf(userDefine),
      ...extras,
    };
  }

  #meshOf(key: object, name: string, primitives: () => Primitive[]): Mesh {
    return getOrCreate(this.#meshes, key, () => ({ name, primitives: primitives() }));
  }

  #addHelper(name: string, world: Mat4): SceneNode {
    const { outer, inner } = frameAt(name, world);
    this.#helpers.push(outer);
    return inner;
  }

  #showPlaceholder(model: Resource, helper: SceneNode): void {
    this.models.attach(model, helper);
    const hide = (primitive: Primitive): Primitive => ({ ...primitive, material: this.#helperMaterial });
    for (const node of nodesUnder([helper])) {
      const { mesh } = node;
      if (mesh) node.mesh = this.#meshOf(mesh, mesh.name, () => mesh.primitives.map(hide));
    }
  }

  #show(resource: Resource, node: LevelNode, holder: SceneNode, world: Mat4): void {
    const { library, materials } = this.models.shared;
    const name = library.names.stemOf(resource.id);
    if (PLACEHOLDERS.includes(resource.id)) this.#showPlaceholder(resource, this.#addHelper(name, world));
    else if (isModel(resource)) this.models.attach(resource, holder, skeletonsOfNode(node, library));
    else if (resource.type === 'ROTSHAPE') {
      holder.mesh = this.#meshOf(resource, name, () => billboardPrimitives(resource, materials));
    } else if (resource.type === 'COLLISIONVOL') {
      const boxes = (): Primitive[] => volumePrimitives(resource, this.#helperMaterial);
      this.#addHelper(name, world).mesh = this.#meshOf(resource, name, boxes);
    } else if (resource.type === 'OMNI') {
      const { color, outerRange } = resource.data;
      holder.light = {
        type: 'point',
        color: linearColor(color),
        intensity: fullIntensity(outerRange),
        range: outerRange,
      };
    } else if (resource.type === 'LIGHT') {
      const light = {
        type: 'directional',
        color: linearColor(resource.data.color),
        intensity: fullIntensity(),
      } as const;
      holder.children.push(createAimedNode(name, world, resource.data.direction, { light }));
    } else if (resource.type === 'CAMERA') {
      const camera = { type: 'perspective', yfov: resource.data.fieldOfView, znear: CAMERA_NEAR } as const;
      const target = library.get(resource.data.target, resource.id, 'NODE')?.data.world;
      const backwards = target && subtract(vec3At(world, 12), vec3At(target, 12));
      holder.children.push(
        backwards ? createAimedNode(name, world, backwards, { camera }) : createNode(name, { camera }),
      );
    } else this.#undrawn.push(resource);
  }
}

/** The top nodes of the level, and the group of its helper geometry. */
export function buildLevel(nodes: LevelNode[], models: ModelBuilder): SceneNode[] {
  return new LevelBuilder(models).build(nodes);
}
