// From a LOD, a SKIN, a MESH or a SURFACE to the nodes that draw it.

import { getOrCreate } from '../../../core/collections.js';
import type { Budget } from '../../../core/limits.js';
import { createNode } from '../../../scene/create.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import type { Mesh, Primitive, Scene, SceneNode, Skin } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { typeNameOf } from '../document/records/index.js';
import type { Skeleton } from '../document/records/node.js';
import type { Resource, TypedResource } from '../document/types.js';
import type { Library } from '../rules/library.js';
import { lodToJson } from '../rules/lod-json.js';
import { type AnimationUse, animationUses, type TableOwner, tablesOf } from '../rules/models.js';
import { salvageMesh } from '../rules/salvage.js';
import { CHANNEL_COST, ClipConverter } from './clips.js';
import { MaterialConverter } from './materials.js';
import { DEFAULT_SURFACE_STEPS, meshToPrimitives, type SourcedPrimitive, surfaceToPrimitives } from './meshes.js';
import { type BuiltBone, buildBones, findSkeletons, type Joint, jointAt, SkinWeights } from './skins.js';

/** Roughly the bytes that a node takes in a scene. */
const NODE_COST = 512;

/** What the scenes of one archive can share. */
export class SharedParts {
  readonly materials: MaterialConverter;
  readonly skeletons: Map<number, Skeleton>;
  /** For each SKIN, the first LOD that has it as a part. */
  readonly lodsByPart = new Map<number, TypedResource<'LOD'>>();

  constructor(
    readonly library: Library,
    readonly surfaceSteps = DEFAULT_SURFACE_STEPS,
  ) {
    this.materials = new MaterialConverter(library);
    this.skeletons = findSkeletons(library);
    for (const lod of library.all.reverse()) {
      if (lod.type === 'LOD') for (const part of lod.data.parts) this.lodsByPart.set(part, lod);
    }
  }
}

/** One use of a model. */
interface Instance {
  holder: SceneNode;
  /** Whose tables list its animations. */
  owner: TableOwner;
  skeletons: Map<number, Skeleton>;
  /** Parts of one LOD may share a skeleton. */
  built: Map<Skeleton, Map<number, BuiltBone>>;
}

/** Builds the models of one scene. Uses of a model share its meshes, and each has bones of its own. */
export class ModelBuilder {
  readonly budget: Budget;
  readonly #library: Library;
  readonly #clips: ClipConverter;
  readonly #shapes = new Map<Resource, SourcedPrimitive[]>();
  readonly #meshes = new Map<Resource, Mesh>();
  readonly #skins = new Map<Resource, { weights: SkinWeights; meshes: Mesh[] }>();
  readonly #uses = new Map<TableOwner, AnimationUse[]>();
  readonly #models = new Set<Resource>();
  readonly #lods = new Set<TypedResource<'LOD'>>();

  constructor(readonly shared: SharedParts) {
    this.#library = shared.library;
    this.budget = this.#library.context.budget;
    this.#clips = new ClipConverter(this.#library, this.budget);
  }

  /** Puts a model on or below `holder`. `skeletons` are those that its node embeds. */
  attach(model: Resource, holder: SceneNode, skeletons = new Map<number, Skeleton>()): void {
    this.#models.add(model);
    if (model.type === 'LOD') this.#attachLod(model, { holder, owner: model, skeletons, built: new Map() });
    else if (model.type === 'SKIN') {
      // A SKIN with no animations of its own has those of its LOD.
      const lod = model.data.tables?.animations.length ? undefined : this.shared.lodsByPart.get(model.id);
      this.#attachSkin(model, { holder, owner: lod ?? model, skeletons, built: new Map() });
    } else holder.mesh = this.#meshOf(model);
  }

  /** The clips of all that was attached, and the extras that go with them. `partial` says that they were selected. */
  finish(partial: boolean): Pick<Scene, 'clips' | 'extras'> {
    const { clips, extras: animations } = this.#clips.finish();
    const { names } = this.#library;
    const lods = [...this.#lods].map(({ id, data }) => ({ name: names.nameOf(id), ...lodToJson(data, names) }));
    const models = [...this.#models].map(({ id }) => names.nameOf(id));
    return { clips, extras: { totemtech: { lods, animations, models, ...(partial && { partial }) } } };
  }

  #attachLod(lod: TypedResource<'LOD'>, instance: Instance): void {
    const { holder } = instance;
    this.#lods.add(lod);
    // Also without a skeleton to play them on, so that what its tables lack is reported.
    this.#animationsOf(lod);
    this.budget.spend(lod.data.parts.length * NODE_COST, 'The scene');
    for (const id of lod.data.parts) {
      const part = this.#library.follow(id, lod.id, 'SKIN', 'MESH', 'SURFACE');
      if (part?.type === 'SKIN') this.#attachSkin(part, instance);
      else if (part && lod.data.parts.length === 1) holder.mesh = this.#meshOf(part);
      else if (part) holder.children.push(createNode(this.#library.names.stemOf(id), { mesh: this.#meshOf(part) }));
    }
  }

  #animationsOf(owner: TableOwner): AnimationUse[] {
    return getOrCreate(this.#uses, owner, () => {
      const { animations, sounds } = tablesOf(owner, this.#library);
      this.budget.spend((animations.length + sounds.length) * CHANNEL_COST, 'The scene');
      return animationUses(animations, this.#library);
    });
  }

  /** The primitives of a MESH or a SURFACE, without weights. */
  shapeOf(resource: Resource): SourcedPrimitive[] {
    return getOrCreate(this.#shapes, resource, () => {
      const { library, materials, surfaceSteps } = this.shared;
      const { budget } = this;
      if (resource.type === 'SURFACE')
        return surfaceToPrimitives(resource, surfaceSteps, { library, materials, budget });
      const isOpaqueMesh = resource.type === 'opaque' && typeNameOf(resource) === 'MESH';
      const mesh = resource.type === 'MESH' ? resource.data : isOpaqueMesh && salvageMesh(resource, library);
      return mesh ? meshToPrimitives(resource.id, mesh, library, materials) : [];
    });
  }

  #createMesh({ id }: Resource, primitives: Primitive[]): Mesh {
    return { name: this.#library.names.stemOf(id), primitives: primitives.map(withNormals) };
  }

  #meshOf(resource: Resource): Mesh {
    const primitives = (): Primitive[] => this.shapeOf(resource).map(({ primitive }) => primitive);
    return getOrCreate(this.#meshes, resource, () => this.#createMesh(resource, primitives()));
  }

  #weighParts(skin: TypedResource<'SKIN'>): { weights: SkinWeights; meshes: Mesh[] } {
    const library = this.#library;
    const weights = new SkinWeights(skin, library, this.budget);
    const meshes = skin.data.parts.flatMap((id, index) => {
      const part = library.follow(id, skin.id, 'MESH', 'SURFACE');
      if (!part) return [];
      if (part.type === 'SURFACE') {
        const message = `Each vertex of ${library.label(id)} has the weights of the nearest corner of its patch.`;
        library.context.report.add(TOTEM.LAYOUT_GUESSED, message);
      }
      const primitives = this.shapeOf(part).map((shape) => weights.apply(index, shape));
      return this.#createMesh(part, primitives);
    });
    return { weights, meshes };
  }

  /** Undefined, with a warning, when no node has the skin's skeleton. */
  #bonesOf(skinId: number, { holder, owner, skeletons, built }: Instance): Map<number, BuiltBone> | undefined {
    const library = this.#library;
    const skeleton = skeletons.get(skinId) ?? this.shared.skeletons.get(skinId);
    if (!skeleton) {
      library.context.report.add(TOTEM.SKELETON_MISSING, `No node has the skeleton of ${library.label(skinId)}.`);
      return undefined;
    }
    this.budget.spend(skeleton.bones.length * NODE_COST, 'The scene');
    return getOrCreate(built, skeleton, () => {
      const uses = this.#animationsOf(owner);
      const bones = buildBones(skeleton, holder, this.#clips.survey(uses), library);
      this.#clips.play(uses, bones);
      return bones;
    });
  }

  #attachSkin(resource: TypedResource<'SKIN'>, instance: Instance): void {
    const library = this.#library;
    const { weights, meshes } = getOrCreate(this.#skins, resource, () => this.#weighParts(resource));
    this.budget.spend((meshes.length + weights.bones.length) * NODE_COST, 'The scene');
    const bones = this.#bonesOf(resource.id, instance);
    const addStillJoint = (name: string): Joint => {
      const node = createNode(name);
      instance.holder.children.push(node);
      return jointAt(node);
    };
    const weighted = weights.bones.map((id) => {
      if (bones && !bones.has(id)) {
        const message = `The skeleton of ${library.label(resource.id)} lacks ${library.label(id)}.`;
        library.context.report.add(TOTEM.BONE_MISSING, message);
      }
      return bones?.get(id)?.joints[0] ?? addStillJoint(library.names.nameOf(id));
    });
    const name = library.names.stemOf(resource.id);
    if (weights.needsAnchor) weighted.push(addStillJoint(`${name}_anchor`));
    // Bones without weights are joints too, or editors would not take them for bones.
    const joints = [...new Set([...weighted, ...[...(bones?.values() ?? [])].flatMap((bone) => bone.joints)])];
    const skin: Skin = {
      name,
      joints: joints.map(({ node }) => node),
      inverseBindMatrices: joints.map(({ inverseBindMatrix }) => inverseBindMatrix),
    };
    for (const mesh of meshes) instance.holder.children.push(createNode(mesh.name, { mesh, skin }));
  }
}
