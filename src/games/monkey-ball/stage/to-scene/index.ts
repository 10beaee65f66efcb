// A stage as one player sees it at its start: a node for each group, with all that moves with it below.

import { getOrCreate, sumOf } from '../../../../core/collections.js';
import { plural } from '../../../../core/diagnostics.js';
import { decompose } from '../../../../core/math/decompose.js';
import { identityMatrix, inverseOf, type Mat4, multiply } from '../../../../core/math/matrix.js';
import { UniqueNames } from '../../../../core/text/names.js';
import { textOfName } from '../../../../formats/gma/rules/names.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import {
  drawsNameTables,
  isDrawn,
  isInstanceShown,
  isShown,
  PART_DRAWN,
  sceneryOf,
} from '../../../../formats/gma/stage/document/layout.js';
import type {
  StageDocument,
  StageGroup,
  StageInstance,
  StageMirror,
  StagePart,
  StageScenery,
} from '../../../../formats/gma/stage/document/types.js';
import { createNode, createScene } from '../../../../scene/create.js';
import { createHelperMaterial } from '../../../../scene/geometry/helper-geometry.js';
import type { Mesh, Primitive, Scene, SceneNode } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import { type NodeExtras, storeOrigin } from '../extras.js';
import { motionsOf, shownLoopOf, startPoseOf } from '../rules/clocks.js';
import { collisionPrimitive } from '../rules/collision.js';
import { definitionStemOf, digitsOf } from '../rules/files.js';
import { outlineOf } from '../rules/former-meshes.js';
import { loneMirrorsOf } from '../rules/games.js';
import { type Motion, motionOfScenery, poseAtFrame } from '../rules/motion.js';
import type { ObjectKind, StageObject } from '../rules/objects.js';
import { GROUP_OBJECT_KINDS, NODE_NAMES, nameOfObject, OBJECTS, placeOfObject } from '../rules/objects.js';
import { matrixOf } from '../rules/places.js';
import { sharedShapeChecksum } from '../rules/shapes.js';
import { clipsOf } from './clips.js';
import { MeshAssignments, reportUnresolved } from './mesh-assignments.js';
import { ModelLookup } from './model-lookup.js';
import { addLinks, markScrolling, valuesOfGroup } from './values.js';
import { unitVolume } from './volumes.js';

const LIKE_AN_OBJECT = /^(start|goal|banana|bumper|jamabar)/;

class StageConverter {
  readonly motions = new Map<SceneNode, Motion>();
  readonly assignments = new MeshAssignments();
  readonly #kept = new Map<SceneNode, NodeExtras>();
  /** For the records that links lead from or to. */
  readonly #linked = new Map<object, NodeExtras>();
  readonly #loneMirrors: Set<StageMirror>;
  readonly #names = new UniqueNames();
  readonly #helperMaterial = createHelperMaterial();
  readonly #volumes = new Map<ObjectKind, Mesh>();

  constructor(
    private readonly stage: StageDocument,
    private readonly lookup: ModelLookup,
    private readonly job: StageJob,
  ) {
    this.#loneMirrors = loneMirrorsOf(stage);
  }

  node(name: string, kept: NodeExtras, parts: Partial<SceneNode>): SceneNode {
    const node = createNode(this.#names.take(name), { ...parts, extras: { stage: kept } });
    this.#kept.set(node, kept);
    return node;
  }

  /** `toLocal` takes the space that the records are stored in to that of the nodes' parent. */
  async objects(kind: ObjectKind, items: StageObject[], toLocal: Mat4): Promise<SceneNode[]> {
    const nodes: SceneNode[] = [];
    for (const [number, item] of items.entries()) {
      const name = nameOfObject(kind, item);
      const mesh = OBJECTS[kind].bounds && getOrCreate(this.#volumes, kind, () => this.#helper(name, unitVolume(kind)));
      const flags = ('flags' in item && item.flags) || undefined;
      const shadow = kind === 'goals' && this.stage.smb2 ? ((flags ?? 0) & 0xff) !== 0 : undefined;
      const kept = { role: kind, number, flags, sort: OBJECTS[kind].sortOf?.(item), shadow };
      const place = decompose(multiply(toLocal, matrixOf(placeOfObject(kind, item))));
      const node = this.node(name, kept, { ...place, mesh, helper: mesh && true });
      if (kind === 'switches' || kind === 'wormholes') this.#label(item, node, kept);
      nodes.push(this.assignments.assign(node, await this.lookup.ofObject(name)));
    }
    return nodes;
  }

  async group(group: StageGroup, number: number, motion: Motion): Promise<SceneNode> {
    const kept: NodeExtras = { role: 'group', number, ...valuesOfGroup(group, this.stage) };
    const node = this.node(`${NODE_NAMES.group}_${number}`, kept, startPoseOf(group, motion));
    if (this.stage.smb2) this.#label(group, node, kept);
    this.motions.set(node, motion);
    const toLocal = inverseOf(matrixOf(group));
    node.children = [
      ...this.#partsOf(group).map((part, i) =>
        this.#showing(
          part.name,
          { role: 'part', number: i, flags: part.reference?.flags },
          decompose(toLocal),
          isDrawn(part),
        ),
      ),
      ...group.mirrors
        .filter((mirror) => this.#loneMirrors.has(mirror))
        .map(({ name }) => this.#showing(name, { role: 'part', mirror: true }, decompose(toLocal), true)),
      ...(group.instances ?? []).map((instance, i) => this.#instance(instance, i, toLocal)),
    ];
    for (const kind of GROUP_OBJECT_KINDS)
      node.children = node.children.concat(await this.objects(kind, group[kind] ?? [], toLocal));
    if (group.triangles.length === 0) return node;
    const name = `${NODE_NAMES.collision}_${number}`;
    const mesh = this.#helper(name, collisionPrimitive(group.triangles));
    node.children.push(this.node(name, { role: 'collision' }, { ...decompose(toLocal), mesh, helper: true }));
    return node;
  }

  scenery(object: StageScenery, number: number): SceneNode {
    const motion = motionOfScenery(object);
    const tilts = number >= this.stage.fixedScenery.length || undefined;
    const kept: NodeExtras = { role: 'scenery', number, tilts, scroll: object.flipBook?.scroll };
    const node = this.#showing(object.name, kept, poseAtFrame(motion, 0), true);
    this.motions.set(node, motion);
    return node;
  }

  /** Once the nodes have their meshes: notes what will tell an edit from no edit. */
  remember(): void {
    const checksums = new Map<Mesh, number>();
    const checksumOf = (mesh: Mesh): number =>
      getOrCreate(checksums, mesh, () => sharedShapeChecksum(mesh.primitives, this.job.cache));
    const isPart = (node: SceneNode): boolean => this.#kept.get(node)?.role === 'part';
    const unresolved: string[] = [];
    for (const [node, kept] of this.#kept) {
      const model = this.assignments.models.get(node);
      if (node.mesh && model?.file.isShared) kept.shared = checksumOf(node.mesh);
      if (kept.name !== undefined && !node.mesh) kept.bare = true;
      if (kept.name !== undefined && !model) unresolved.push(kept.name);
      if (kept.role === 'group')
        kept.drawn = node.children.filter(isPart).flatMap(({ mesh }) => (mesh ? checksumOf(mesh) : []));
    }
    reportUnresolved(unresolved, this.job);
    if (this.stage.smb2) addLinks(this.stage, (record) => this.#linked.get(record) as NodeExtras);
  }

  /** The parts, which the collision follows, and the stage's own models whose colours Blender may mix up. */
  meshesToStore(): Map<string, Primitive> {
    const meshes = new Map<string, Primitive>();
    for (const [node, { file, named }] of this.assignments.models) {
      const primitives = node.mesh?.primitives ?? [];
      const isColored = !file.isShared && primitives.some(({ colors }) => colors.length > 0);
      const mesh =
        (isColored || ['part', 'instance'].includes(this.#kept.get(node)?.role ?? '')) && outlineOf(primitives);
      if (mesh) meshes.set(named.entry.name, mesh);
    }
    return meshes;
  }

  #label(record: object, node: SceneNode, kept: NodeExtras): void {
    kept.label = node.name;
    this.#linked.set(record, kept);
  }

  #instance(instance: StageInstance, number: number, toLocal: Mat4): SceneNode {
    const place = decompose(multiply(toLocal, matrixOf(instance)));
    return this.#showing(instance.name, { role: 'instance', number }, place, isInstanceShown(instance));
  }

  #partsOf({ parts, nameTable }: StageGroup): Omit<StagePart, 'unknown08'>[] {
    const usesTables = this.lookup.hasNaomiModels && drawsNameTables(this.stage.groups);
    return usesTables ? nameTable.map((name) => ({ name, flags: PART_DRAWN })) : parts;
  }

  #showing(name: string, kept: NodeExtras, parts: Partial<SceneNode>, hasModel: boolean): SceneNode {
    const text = textOfName(name, this.job);
    const node = this.node(LIKE_AN_OBJECT.test(text) ? `${kept.role}_${text}` : text, { ...kept, name }, parts);
    return this.assignments.assign(node, hasModel ? this.lookup.named(name) : undefined);
  }

  #helper(name: string, primitive: Primitive): Mesh {
    return { name, primitives: [{ ...primitive, material: this.#helperMaterial }] };
  }
}

function reportNotShown({ groups }: StageDocument, scenery: StageScenery[], { report }: StageJob): void {
  const fades = ({ transparency, animation }: StageScenery): boolean =>
    transparency > 0 || (animation?.keys.at(-1) ?? []).some(({ value }) => value > 0);
  const effects = {
    mirror: sumOf(groups, ({ mirrors }) => mirrors.length),
    'set of lit windows or flames': scenery.filter(
      ({ flipBook }) => flipBook?.windows.length || flipBook?.flames.length,
    ).length,
    'view through a wormhole': sumOf(groups, ({ wormholes = [] }) => wormholes.length),
    'fade of scenery': scenery.filter(fades).length,
  };
  for (const [what, count] of Object.entries(effects)) {
    const many = what.replace(/^\w+/, '$&s');
    report.add(STAGE.NOT_SHOWN, `The stage has ${plural(count, what, many)}.`, { count });
  }
}

export async function stageToScene(stage: StageDocument, job: StageJob): Promise<Scene> {
  const numbered = job.options.scenery === false ? [] : [...sceneryOf(stage).entries()];
  const shown = numbered.filter(([, object]) => isShown(object));
  const scenery = shown.map(([, object]) => object);
  const converter = new StageConverter(stage, await ModelLookup.open(stage, scenery, job), job);
  const roots = await converter.objects('starts', stage.starts, identityMatrix());
  const fallOut = converter.node(
    NODE_NAMES.fallOutHeight,
    { role: 'fallOutHeight' },
    { translation: [0, stage.fallOutY, 0], helper: true },
  );
  for (const [number, [group, motion]] of [...motionsOf(stage)].entries())
    roots.push(await converter.group(group, number, motion));
  const children = shown.map(([number, object]) => converter.scenery(object, number));
  if (children.length > 0) roots.push(converter.node(NODE_NAMES.background, { role: 'background' }, { children }));
  const ofModels = await converter.assignments.fill();
  const extras = { ...ofModels, ...storeOrigin(stage, digitsOf(job.path), converter.meshesToStore()) };
  converter.remember();
  reportNotShown(stage, scenery, job);
  const clips = await clipsOf(converter.motions, shownLoopOf(stage), roots[0], job);
  const scene = createScene(definitionStemOf(job.path), { roots: [...roots, fallOut], clips, extras });
  if (stage.smb2) markScrolling(scene);
  return scene;
}
