import {
  type AnimationClip,
  Bone,
  type BufferGeometry,
  type Camera,
  Group,
  Matrix4,
  Mesh,
  type Object3D,
  PropertyBinding,
  Skeleton,
  SkinnedMesh,
} from 'three';
import { getOrCreate } from '../core/collections.js';
import type { DocumentOptions } from '../core/context.js';
import { createContext } from '../core/context.js';
import type { Reporter } from '../core/diagnostics.js';
import { UniqueNames } from '../core/text/names.js';
import { restWeights, targetCount } from '../scene/geometry/morphs.js';
import type { Presentation } from '../scene/presentation.js';
import { allImages, allNodes, allSkins } from '../scene/traverse.js';
import type { Primitive, Scene, SceneNode, Skin } from '../scene/types.js';
import { createCamera, createLight } from './attachments.js';
import { createClip } from './clips.js';
import { createGeometry } from './geometry.js';
import { MaterialSet } from './materials.js';
import { addGameFacts, createGameView, type GameView, presentationOf } from './presentation.js';
import { TextureSet } from './textures.js';

export interface ThreeModel extends GameView {
  scene: Group;
  animations: AnimationClip[];
  cameras: Camera[];
  /** The object of each of the Scene's nodes. */
  objects: ReadonlyMap<SceneNode, Object3D>;
  /** Moves its scrolling textures to where they are at a time. Undefined if it has none. */
  scrollTo?(seconds: number): void;
  /** Frees the model's geometries, materials, textures and skeletons on the GPU. */
  dispose(): void;
}

// Before all else that is see-through.
const SKY_RENDER_ORDER = -1000;

class ModelBuilder {
  readonly #objects = new Map<SceneNode, Object3D>();
  readonly #morphed = new Map<SceneNode, Mesh[]>();
  readonly #geometries = new Map<Primitive, BufferGeometry>();
  readonly #skeletons = new Map<Skin, Skeleton>();
  readonly #skinned: [SkinnedMesh, Skin][] = [];
  readonly #cameras: Camera[] = [];
  readonly #names = new UniqueNames();
  readonly #materials: MaterialSet;

  constructor(
    private readonly textures: TextureSet,
    private readonly presentation: Presentation,
    private readonly report: Reporter,
  ) {
    this.#materials = new MaterialSet(textures, presentation);
  }

  build(source: Scene): ThreeModel {
    const joints = new Set(allSkins(source).flatMap((skin) => skin.joints));
    for (const node of allNodes(source)) this.#objects.set(node, this.#createObject(node, joints.has(node)));
    const scene = this.#label(new Group(), source);
    for (const [node, object] of this.#objects) for (const child of node.children) object.add(this.#objectOf(child));
    for (const root of source.roots) scene.add(this.#objectOf(root));
    for (const [mesh, skin] of this.#skinned) mesh.bind(this.#skeletonOf(skin), new Matrix4());
    addGameFacts(scene, (node) => this.#objectOf(node), this.presentation);
    scene.updateMatrixWorld(true);
    scene.animations = source.clips.map((clip) => createClip(clip, this.#objects, this.#morphed));
    return {
      ...createGameView(this.presentation),
      scene,
      animations: scene.animations,
      cameras: this.#cameras,
      objects: this.#objects,
      scrollTo: this.textures.scrolls ? (seconds): void => this.textures.scrollTo(seconds) : undefined,
      dispose: () => this.#dispose(),
    };
  }

  #objectOf(node: SceneNode): Object3D {
    return this.#objects.get(node) as Object3D;
  }

  /** As in GLTFLoader, `name` is made fit for animation tracks, and `userData.name` is the file's. */
  #label<Labelled extends Object3D>(object: Labelled, { name, extras }: Scene | SceneNode): Labelled {
    object.name = this.#names.take(PropertyBinding.sanitizeNodeName(name) || 'node');
    object.userData = { name, ...(extras && { relicmesh: extras }) };
    return object;
  }

  #createObject(node: SceneNode, isJoint: boolean): Object3D {
    const meshes = (node.mesh?.primitives ?? []).map((primitive) => this.#createMesh(primitive, node));
    if (node === this.presentation.sky) {
      for (const [i, mesh] of meshes.entries())
        Object.assign(mesh, { frustumCulled: false, renderOrder: SKY_RENDER_ORDER + i });
    }
    const object = isJoint ? new Bone() : meshes.length === 1 ? meshes[0] : new Group();
    const camera = node.camera && createCamera(node.camera);
    if (camera) this.#cameras.push(camera);
    for (const part of [...meshes, camera, node.light && createLight(node.light)]) {
      if (part && part !== object) object.add(part);
    }
    object.position.fromArray(node.translation);
    object.quaternion.fromArray(node.rotation);
    object.scale.fromArray(node.scale);
    this.#label(object, node);
    if (targetCount(node.mesh) > 0) this.#setMorphs(node, meshes);
    if (node.helper) {
      object.visible = false;
      object.userData.helper = true;
    }
    return object;
  }

  #setMorphs(node: SceneNode, meshes: Mesh[]): void {
    this.#morphed.set(node, meshes);
    const names = node.mesh?.targetNames;
    for (const mesh of meshes) {
      // A track needs a name to find each mesh by.
      mesh.name ||= this.#names.take(PropertyBinding.sanitizeNodeName(`${node.name}_part`));
      mesh.morphTargetInfluences &&= mesh.morphTargetInfluences.map((_, target) => restWeights(node)[target] ?? 0);
      if (names) mesh.morphTargetDictionary = Object.fromEntries(names.map((name, target) => [name, target]));
    }
  }

  #createMesh(primitive: Primitive, node: SceneNode): Mesh {
    const { skin } = node;
    const geometry = getOrCreate(this.#geometries, primitive, () => createGeometry(primitive, this.report));
    const material = this.#materials.get(primitive, node);
    if (!skin || !primitive.influences) return new Mesh(geometry, material);
    const mesh = new SkinnedMesh(geometry, material);
    // Its bounds are those of one pose, which a clip may leave far behind.
    mesh.frustumCulled = false;
    this.#skinned.push([mesh, skin]);
    return mesh;
  }

  #skeletonOf(skin: Skin): Skeleton {
    return getOrCreate(this.#skeletons, skin, () => {
      const inverses = skin.inverseBindMatrices.map((matrix) => new Matrix4().fromArray(matrix));
      return new Skeleton(
        skin.joints.map((joint) => this.#objectOf(joint) as Bone),
        inverses,
      );
    });
  }

  #dispose(): void {
    const parts = [...this.#geometries.values(), ...this.#skeletons.values(), this.#materials, this.textures];
    for (const part of parts) part.dispose();
  }
}

/**
 * Makes three.js objects of a Scene, with the lightmaps and texture layers that glTF cannot describe.
 *
 * ```ts
 * const { scene, animations } = await sceneToThree((await load(bytes)).scene);
 * ```
 */
export async function sceneToThree(scene: Scene, options: DocumentOptions = {}): Promise<ThreeModel> {
  const context = createContext(options);
  const textures = await TextureSet.decode(allImages(scene), context);
  return new ModelBuilder(textures, await presentationOf(scene), context.report).build(scene);
}
