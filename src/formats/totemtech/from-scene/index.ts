// A scene as a new archive. Its nodes that stand still become NODEs.

import { groupBy, nodesUnder } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { fileNameOf, stemOf } from '../../../core/files/paths.js';
import { compose, identityMatrix, inverseOf, type Mat4, multiply, type Transform } from '../../../core/math/matrix.js';
import { multiplyQuats, type Quat } from '../../../core/math/quaternion.js';
import { encodeLatin1 } from '../../../core/text/text.js';
import { findRigs, type Rig } from '../../../scene/animation/rig.js';
import { innerNodeOf } from '../../../scene/animation/shear.js';
import { spendOnMeshes } from '../../../scene/cost.js';
import { createNode } from '../../../scene/create.js';
import { allNodes, allPrimitives } from '../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../scene/types.js';
import type { Job, WrittenFiles } from '../../format.js';
import { TOTEM } from '../codes.js';
import { BANNER, byteOrderOfPath } from '../document/container.js';
import { Names } from '../document/names.js';
import { createNameTable, writeNgc } from '../document/ngc.js';
import { LOD_DATA, NODE, NODE_FLAGS, type Node } from '../document/records/node.js';
import type { DgcDocument, Resource } from '../document/types.js';
import { lodsInExtras, nodeExtras, sourceInExtras } from '../extras.js';
import { linkForest } from '../rules/forest.js';
import { archiveFiles, type Library } from '../rules/library.js';
import { topModels } from '../rules/models.js';
import { refuseLostResources } from '../rules/replaced.js';
import {
  composeGame,
  decomposeGame,
  orderMatters,
  rotationMatrices,
  splitForGame,
  splitMatrixForGame,
  toStored,
} from '../rules/transform.js';
import { AnimationMaker } from './clips.js';
import { makeMaterials, reflectionLayers } from './materials.js';
import { type Model, ModelMaker } from './models.js';
import { folderNamed, NewResources } from './new-resources.js';

// A NODE or a bone has five matrices and two names, and takes about 8 KB on its way into a file. It is slow to make too,
// so it counts fourfold: the default limit then allows 32,768.
const BYTES_PER_NODE = 32_768;

interface Placed {
  id: number;
  data: Node;
  /** Gathered from the root down. */
  rotation: Quat;
}

/** One transform of the game if that can give the matrix, else two. */
function toGameTransforms(matrix: Mat4): Transform[] {
  const whole = decomposeGame(matrix);
  return whole ? [whole] : splitMatrixForGame(matrix);
}

class NodeMaker {
  readonly #nodes = new Map<number, Node>();
  readonly #rigs: Map<SceneNode, Rig>;

  constructor(
    private readonly scene: Scene,
    private readonly models: ModelMaker,
    private readonly made: NewResources,
  ) {
    this.#rigs = findRigs(scene);
  }

  makeAll(): void {
    const pending = this.scene.roots.map((node): [SceneNode, Placed?] => [node]);
    for (const [node, parent] of pending) {
      const rig = this.#rigs.get(node);
      if (rig && !parent) {
        const name = this.#rigs.size === 1 ? this.scene.name : node.name;
        this.#show(this.#place(name, createNode(name)), this.models.ofRig(rig, name));
      }
      // A skinned mesh is shown by its rig, wherever its own node is.
      if (rig || (node.skin && node.children.length === 0)) continue;
      const { content, placed } = this.#convert(node, parent);
      for (const child of content.children) pending.push([child, placed]);
    }
    linkForest(this.#nodes);
  }

  /** A sheared frame is two nodes in a scene, and often just one in the game. `content` has its mesh and children. */
  #convert(node: SceneNode, parent?: Placed): { content: SceneNode; placed: Placed } {
    const inner = node.children.length === 1 && !node.mesh ? innerNodeOf(node) : undefined;
    const content = inner && !this.#rigs.has(inner) ? inner : node;
    const matrix = content === node ? compose(node) : multiply(compose(node), compose(content));
    const [outer, scaling] =
      content === node && !orderMatters(node) ? splitForGame(node, false) : toGameTransforms(matrix);
    const extras = nodeExtras(node, this.made.report);
    const named = this.#place(node.name, outer, parent, extras);
    const placed = scaling ? this.#place(`${node.name}_scale`, scaling, named) : named;
    const models = [
      ...(content.mesh && !content.skin ? this.models.ofMesh(content.mesh, node) : []),
      ...content.children.flatMap((child) => {
        const rig = this.#rigs.get(child);
        return rig ? this.models.ofRig(rig, node.name, node) : [];
      }),
    ];
    // A NODE shows one thing, so each further one gets a child.
    for (const [index, model] of models.entries()) {
      this.#show(index === 0 ? placed : this.#place(`${node.name}_${index + 1}`, createNode(''), placed), model);
    }
    return { content, placed };
  }

  #place(name: string, transform: Transform, parent?: Placed, extras?: ReturnType<typeof nodeExtras>): Placed {
    const { made } = this;
    const local = composeGame(transform);
    const world = multiply(parent?.data.world ?? identityMatrix(), local);
    const rotation = multiplyQuats(parent?.rotation ?? [0, 0, 0, 1], transform.rotation);
    const [worldRotation, inverseWorldRotation] = rotationMatrices(rotation);
    const text = extras?.userDefine;
    const userDefine =
      text && made.add('USERDEFINE', made.name('USERDEFINE', name), { content: encodeLatin1(text, made.report) });
    const { id, data } = made.add('NODE', made.name('NODE', name, extras?.name), {
      ...NODE.blank(),
      ...toStored(transform),
      parent: parent?.id ?? 0,
      userDefine: userDefine ? userDefine.id : 0,
      worldRotation,
      inverseWorldRotation,
      local,
      flags: extras?.flags ?? NODE_FLAGS.alwaysLoaded,
      world,
      inverseWorld: inverseOf(world),
    });
    this.#nodes.set(id, data);
    return { id, data, rotation };
  }

  #show({ id, data }: Placed, { lod, partData }: Model): void {
    const { sphere } = lod.data.header;
    data.resource = lod.id;
    data.instance = this.made.embed('LODDATA', lod, { ...LOD_DATA.blank(), sphere, parts: [partData], node: id });
    if (partData.type === 'SKEL') data.flags = (data.flags | NODE_FLAGS.skinned) >>> 0;
  }
}

/** Makes the NODEs of a scene, and through `models` all that they show. */
function makeNodes(scene: Scene, models: ModelMaker, made: NewResources): void {
  new NodeMaker(scene, models, made).makeAll();
}

/** The types that a scene is written as, apart from its nodes. Those that its models need go with them. */
const MODEL_PARTS = ['LOD', 'SKIN', 'MESH', 'ANIMATION', 'MATERIAL', 'BITMAP', 'USERDEFINE'];

/** The resources of an archive that the user cannot have deleted: the scene never had them, or cannot give them back. */
function outsideScene(archive: Library, scene: Scene): Resource[] {
  const { models = lodsInExtras(scene).lods.map(({ name }) => name ?? ''), partial } = sourceInExtras(scene);
  const sources = new Set(models.map((name) => archive.names.idOf(name)));
  const isLeftOut = ({ type }: Resource): boolean => (type === 'NODE' ? partial === true : !MODEL_PARTS.includes(type));
  const otherModels = topModels(archive).filter(({ id }) => !sources.has(id));
  return [...new Set([...otherModels, ...archive.own.filter(isLeftOut)])];
}

export async function sceneToDgc(scene: Scene, job: Job): Promise<WrittenFiles> {
  const { report, path } = job;

  const stem = stemOf(path);
  const folder = folderNamed(stem);
  if (!folder.includes(stem.toUpperCase()))
    report.add(TOTEM.NAMES_CHANGED, `The names in ${quote(fileNameOf(path))} start with ${quote(folder)}.`);
  const made = new NewResources(new Names(), folder, report);
  job.budget.spend(allNodes(scene).length * BYTES_PER_NODE, 'Writing the nodes');
  // Only the meshes that stand still are shared.
  const rigs = [...findRigs(scene).values()];
  const moving = rigs.flatMap(({ top, skinned }) => [...skinned, ...nodesUnder([top]).filter(({ skin }) => !skin)]);
  const uses = groupBy(moving, ({ mesh }) => mesh).values();
  spendOnMeshes(
    [...uses].flatMap((nodes) => nodes.slice(1).map(({ mesh }) => mesh)),
    job.budget,
  );
  const materials = await makeMaterials(allPrimitives(scene), made, job);
  const animations = new AnimationMaker(scene, made, job.budget);
  makeNodes(scene, new ModelMaker(scene, materials, animations, made), made);
  animations.range.check();
  report.add(TOTEM.NOT_PLAYABLE, `${quote(fileNameOf(path))} is not a playable level.`);
  const junk = new Uint8Array();
  const document: DgcDocument = {
    byteOrder: byteOrderOfPath(path) ?? 'big',
    banner: BANNER,
    chunkSize: 0,
    junk,
    chunks: made.resources.length > 0 ? [{ resources: made.resources, junk }] : [],
  };
  await refuseLostResources(document, job, (replaced) => outsideScene(replaced, scene));
  const [archive, ...rest] = archiveFiles(document, writeNgc(createNameTable(made.names.entered), job), job);
  return [{ ...archive, stored: reflectionLayers(scene) }, ...rest];
}
