// An .fps file: the meshes and entities that fill one cell of a level, each in its place.

import { CORE } from '../../core/codes.js';
import { getOrCreate } from '../../core/collections.js';
import { plural, quote, RelicmeshError } from '../../core/diagnostics.js';
import { findNamedFile, isInReach } from '../../core/files/boundary.js';
import type { FoundFile } from '../../core/files/file-source.js';
import {
  fileNameOf,
  folderOf,
  foldersAbove,
  foldPath,
  joinPath,
  relativePath,
  stemOf,
  withoutExtension,
} from '../../core/files/paths.js';
import { quatFromTurn } from '../../core/math/quaternion.js';
import { recover } from '../../core/recover.js';
import { UniqueNames } from '../../core/text/names.js';
import { decodeTextFile } from '../../core/text/text.js';
import type { Job, ModelCodec, OpenFile } from '../../formats/format.js';
import { createNode, createScene } from '../../scene/create.js';
import type { Scene, SceneNode } from '../../scene/types.js';
import type { LookOptions } from '../game-data.js';
import { FPS_CREATOR } from './codes.js';
import { entityLook } from './entities.js';
import { type Fields, numberOf, numbersAfter, parseFields, textOf } from './fields.js';
import { type FileScope, imageOptions } from './images.js';

type SceneReader = (file: OpenFile) => Promise<Scene>;

const MOST_PARTS = 1000;
const MESH = 0;
const ENTITY = 3;

export interface SegmentPart {
  /** 0 is a mesh, 1 a shape that cuts holes in the segments around, and 3 an entity. */
  mode: number;
  file: string;
  texture: string;
  effect: string;
  /** From the middle of the cell, in the engine's axes. */
  offset: [x: number, y: number, z: number];
  /** In degrees. The engine ignores a part's other turns. */
  yaw: number;
  line: number;
}

export interface SegmentDocument {
  parts: SegmentPart[];
}

function partsOf(fields: Fields): SegmentPart[] {
  const last = fields.has('partmax') ? numberOf(fields, 'partmax') : Infinity;
  const numbers = numbersAfter(fields, 'meshname').filter((number) => number <= last);
  if (numbers.length > MOST_PARTS) {
    const message = `The segment has ${plural(numbers.length, 'part')}; the limit is ${MOST_PARTS}.`;
    throw new RelicmeshError(CORE.NOT_POSSIBLE, message);
  }
  return numbers.map((p) => ({
    mode: numberOf(fields, `partmode${p}`),
    file: textOf(fields, `meshname${p}`),
    texture: textOf(fields, `texture${p}`),
    effect: textOf(fields, `effect${p}`),
    offset: [numberOf(fields, `offx${p}`), numberOf(fields, `offy${p}`), numberOf(fields, `offz${p}`)],
    yaw: numberOf(fields, `roty${p}`),
    line: fields.get(`meshname${p}`)?.line ?? 1,
  }));
}

const stemKeyOf = (path: string): string => foldPath(withoutExtension(path));

class PartLoader implements FileScope {
  readonly root: string;
  readonly #found = new Map<string, Promise<string | undefined>>();
  readonly #meshes = new Map<string, Promise<Scene | undefined>>();

  constructor(
    private readonly parts: SegmentPart[],
    private readonly job: Job,
    private readonly sceneOf: SceneReader,
  ) {
    const bank = foldersAbove(folderOf(job.path)).find((folder) => fileNameOf(folder).toLowerCase() === 'segments');
    this.root = bank === undefined ? (job.archive?.folder ?? job.options.root ?? folderOf(job.path)) : folderOf(bank);
  }

  find(path: string): Promise<string | undefined> {
    return getOrCreate(this.#found, path, async () => (await this.#read(path))?.path);
  }

  reaches(path: string): boolean {
    return isInReach(this.job, folderOf(path));
  }

  /** Parts that look alike share their meshes. */
  async loadMesh({ file, texture, effect }: SegmentPart): Promise<Scene | undefined> {
    const scene = await getOrCreate(this.#meshes, JSON.stringify([file, texture, effect]).toLowerCase(), async () => {
      const model = await this.find(joinPath(this.root, file));
      if (model === undefined) return undefined;
      return this.#load(model, { ...(await this.#imagesOf(texture, effect)), static: true });
    });
    const copy = (node: SceneNode): SceneNode => ({ ...node, children: node.children.map(copy) });
    return scene && { ...scene, roots: scene.roots.map(copy) };
  }

  async loadEntity({ file }: SegmentPart): Promise<Scene | undefined> {
    const entity = await this.#read(joinPath(this.root, file));
    const look = entity && (await entityLook(parseFields(decodeTextFile(entity.bytes)), entity.path, this));
    // The segment places it, in place of the turn that the editor would give it.
    return look && this.#load(look.model, { ...look.options, rotate: undefined });
  }

  /** D is brighter than D2, and would stand out beside it. So a texture that one part shows as D2 is D2 on all. */
  async #imagesOf(texture: string, effect: string): Promise<LookOptions> {
    const under = (each: string): Promise<LookOptions> => imageOptions(texture, [this.root], each, this);
    const [own, baked] = [await under(effect), await under('')];
    const alike = this.parts.filter((part) => part.mode === MESH && stemKeyOf(part.texture) === stemKeyOf(texture));
    for (const other of new Set(alike.map((part) => part.effect)))
      if ((await under(other)).texture === baked.texture) return { ...own, texture: baked.texture };
    return own;
  }

  async #read(path: string): Promise<FoundFile | undefined> {
    const way = relativePath(folderOf(this.job.path), path);
    return way ? findNamedFile(this.job, way) : undefined;
  }

  #load(path: string, look: LookOptions): Promise<Scene> {
    const { limits, signal, root, texturePaths, textEncoding } = this.job.options;
    const job: Job = { ...this.job, options: { limits, signal, root, texturePaths, textEncoding, ...look } };
    return job.withOtherFile(path, (file) => {
      if (file.format.id === 'fps') throw new RelicmeshError(CORE.NOT_POSSIBLE, 'A segment cannot be a part.');
      return this.sceneOf(file);
    });
  }
}

async function assemble({ parts }: SegmentDocument, job: Job, sceneOf: SceneReader): Promise<Scene> {
  const scene = createScene(stemOf(job.path));
  const loader = new PartLoader(parts, job, sceneOf);
  const [nodeNames, clipNames] = [new UniqueNames(), new UniqueNames()];
  for (const part of parts.filter(({ mode, file }) => file !== '' && (mode === MESH || mode === ENTITY))) {
    let fault = ' was not found.';
    const loaded = await recover(
      () => (part.mode === MESH ? loader.loadMesh(part) : loader.loadEntity(part)),
      ({ message }) => {
        fault = `: ${message}`;
        return undefined;
      },
    );
    if (!loaded) {
      const details = { subjects: [part.file], place: { line: part.line } };
      job.report.add(FPS_CREATOR.PART_MISSING, quote(part.file) + fault, details);
      continue;
    }
    const [x, y, z] = part.offset;
    const name = nodeNames.take(stemOf(part.file));
    const rotation = quatFromTurn([0, 1, 0], (-(part.yaw % 360) * Math.PI) / 180);
    scene.roots.push(createNode(name, { translation: [x, y, 0 - z], rotation, children: loaded.roots }));
    for (const clip of loaded.clips) scene.clips.push({ ...clip, name: clipNames.take(`${name}_${clip.name}`) });
  }
  return scene;
}

export const segmentCodec: ModelCodec<SegmentDocument> = {
  read: (bytes) => ({ parts: partsOf(parseFields(decodeTextFile(bytes))) }),
  assemble,
  // Only the pipeline can give the parts their images, so here each is as its file has it.
  toScene: (document, job) =>
    assemble(document, job, async ({ codec, document: part, job: own }) =>
      'toScene' in codec ? codec.toScene(part, own) : createScene(''),
    ),
};
