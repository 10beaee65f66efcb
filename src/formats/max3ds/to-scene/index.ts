import { getOrCreate, groupBy } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { identityMatrix, type Mat4 } from '../../../core/math/matrix.js';
import { clipDuration } from '../../../scene/animation/pose.js';
import { linearChannel } from '../../../scene/animation/shear.js';
import { createNode, createScene } from '../../../scene/create.js';
import { brightenEndlessLights } from '../../../scene/lights.js';
import type { Clip, Material, Mesh, Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { MAX3DS } from '../codes.js';
import type { Contents, Max3dsChunk, Max3dsDocument } from '../document.js';
import {
  DUMMY,
  firstOf,
  type Geometry,
  geometryOf,
  type KeyframerNode,
  type Outline,
  outline,
} from '../rules/outline.js';
import { attach, attachmentOf } from './attachments.js';
import { materialOf } from './materials.js';
import { primitivesOf, toNodeSpace } from './meshes.js';
import { type Tree, treeOf } from './nodes.js';

/** The file states none. */
const USUAL_RATE = 30;
// Three vertices, as they are before welding and after.
const BYTES_PER_FACE = 256;

type StoredObject = Contents['object'];

const roleOfObject = ({ chunks }: StoredObject): string => (firstOf(chunks, 'mesh') ? 'mesh' : 'attachment');
const roleOfNode = ({ tag }: KeyframerNode): string =>
  tag === 'objectNode' ? 'mesh' : tag.includes('Target') ? 'target' : 'attachment';

class SceneBuilder {
  readonly #materials = new Map<Max3dsChunk[], Promise<Material>>();

  constructor(
    private readonly file: Outline,
    private readonly tree: Tree,
    private readonly job: Job,
  ) {}

  /** Names are cut to 10 bytes, so objects may share one: they take its nodes in turn. Further nodes are instances. */
  async placeObjects(): Promise<void> {
    const { file, tree, job } = this;
    const nodesByName = groupBy(tree.nodes.keys(), (node) => `${roleOfNode(node)} ${node.header.name}`);
    const objectsByName = groupBy(file.objects, (object) => `${roleOfObject(object)} ${object.name}`);
    for (const [key, objects] of objectsByName) {
      const nodes = nodesByName.get(key) ?? [];
      for (const [place, object] of objects.entries()) {
        const own = nodes.slice(place, place === objects.length - 1 ? undefined : place + 1);
        const mesh = firstOf(object.chunks, 'mesh');
        if (mesh) await this.#placeMesh(mesh, file.decode(object.name), own);
        else this.#placeAttachment(object, own[0], nodesByName.get(`target ${object.name}`)?.[place]);
      }
    }
    for (const [stored, node] of tree.nodes) {
      const role = roleOfNode(stored);
      if (role === 'target') node.name += '_target';
      else if (stored.header.name !== DUMMY && !objectsByName.has(`${role} ${stored.header.name}`)) {
        job.report.add(MAX3DS.REFERENCE_IGNORED, `The node ${quote(node.name)} has no object.`);
      }
    }
  }

  async #placeMesh(chunks: Max3dsChunk[], name: string, nodes: KeyframerNode[]): Promise<void> {
    const geometry = geometryOf(chunks, name, this.file, this.job.report);
    const byPlacement = new Map<string, Promise<Mesh>>();
    if (nodes.length === 0)
      this.tree.roots.push(createNode(name, { mesh: await this.#meshOf(geometry, name, identityMatrix()) }));
    for (const stored of nodes) {
      const node = this.#nodeOf(stored);
      // Some exporters give a node only its name and its parent.
      const hasTracks = this.tree.channels.get(node)?.length;
      const placement = hasTracks
        ? toNodeSpace(geometry, firstOf(stored.chunks, 'pivot') ?? [0, 0, 0])
        : identityMatrix();
      node.mesh = await getOrCreate(byPlacement, placement.join(), () => this.#meshOf(geometry, name, placement));
    }
  }

  async #meshOf(geometry: Geometry, name: string, placement: Mat4): Promise<Mesh> {
    this.job.budget.spend(
      geometry.positions.byteLength + geometry.smoothing.length * BYTES_PER_FACE,
      `The mesh ${quote(name)}`,
    );
    const primitives = primitivesOf(geometry, placement);
    for (const [i, chunks] of [...geometry.faces.keys()].entries()) {
      if (chunks)
        primitives[i].material = await getOrCreate(this.#materials, chunks, () =>
          materialOf(chunks, this.file, this.job),
        );
    }
    return { name, primitives };
  }

  #placeAttachment({ name, chunks }: StoredObject, stored?: KeyframerNode, target?: KeyframerNode): void {
    const attachment = attachmentOf(chunks);
    if (!attachment) return;
    const own = stored ? this.#nodeOf(stored) : createNode(this.file.decode(name));
    if (!stored) this.tree.roots.push(own);
    const isPlaced = (node?: KeyframerNode): node is KeyframerNode =>
      Boolean(firstOf(node?.chunks, 'positionTrack')?.keys.length);
    if (!isPlaced(stored)) own.translation = attachment.position;
    const nodes = { own, chunks: stored?.chunks ?? [], target: isPlaced(target) ? this.#nodeOf(target) : undefined };
    attach(attachment, nodes, this.tree, this.job.budget);
  }

  #nodeOf(stored: KeyframerNode): SceneNode {
    return this.tree.nodes.get(stored) as SceneNode;
  }
}

/** Nodes that keep still have a key too, so that the clip poses another file's model wholly. It lasts as long as the file says. */
function clipsOf(name: string, { channels: byNode, frameRate }: Tree, length = 0): Clip[] {
  const channels = [...byNode.values()].flat();
  const clip = { name, channels, frameRate };
  const moving = channels.findIndex(({ times }) => times.length > 1);
  if (moving < 0) return [];
  const { node, path, times, values } = channels[moving];
  const end = Math.fround(length / frameRate);
  if (end > clipDuration(clip)) {
    channels[moving] = linearChannel(node, path, Float32Array.from([...times, end]), [
      [...values],
      [...values.slice(-values.length / times.length)],
    ]);
  }
  return [clip];
}

export async function max3dsToScene(document: Max3dsDocument, job: Job): Promise<Scene> {
  const file = outline(document, job.options.textEncoding, job.report);
  const tree = treeOf(file, job.options.ticksPerSecond ?? USUAL_RATE, job);
  await new SceneBuilder(file, tree, job).placeObjects();
  const name = stemOf(job.path);
  const scene = createScene(name, { roots: tree.roots, clips: clipsOf(name, tree, file.length) });
  brightenEndlessLights(scene);
  return scene;
}
