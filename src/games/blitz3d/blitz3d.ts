import { CORE } from '../../core/codes.js';
import { nodesUnder } from '../../core/collections.js';
import type { Context } from '../../core/context.js';
import { createContext } from '../../core/context.js';
import { type Diagnostic, quote, RelicmeshError } from '../../core/diagnostics.js';
import { cachedFiles } from '../../core/files/cached-files.js';
import { describePath, type FileSource, findFile } from '../../core/files/file-source.js';
import { fileNameOf, folderOf, isAbsolutePath, joinPath } from '../../core/files/paths.js';
import { type Mat4, transformPoint } from '../../core/math/matrix.js';
import type { Vec3 } from '../../core/math/vector.js';
import { recover } from '../../core/recover.js';
import type { ReadXOptions } from '../../formats/directx/document/read.js';
import { TextureFinder } from '../../textures/finder.js';
import { advance, applyPose, extractSequence, wrapTime } from './animator.js';
import { BLITZ3D } from './codes.js';
import { worldMatrix } from './entity.js';
import { loadAnimMesh, loadMesh, loadSequence, type Source } from './load.js';
import { LoaderMatrix } from './loader-matrix.js';
import { LOADERS, type Loader, loaderIdOf } from './loaders.js';
import type { AnimateMode, Animator, Entity } from './types.js';

export interface Blitz3DOptions extends ReadXOptions {
  /** Drop both the normals and the UVs of a mesh when the count of either is wrong, rather than only the wrong one. */
  strictCounts?: boolean;
}

const MODES: readonly AnimateMode[] = ['stop', 'loop', 'ping-pong', 'one-shot'];

/**
 * Blitz3D's commands for .x, B3D and 3DS models, under their own names.
 *
 * ```ts
 * const blitz = new Blitz3D(diskFiles(), 'game');
 * const robot = await blitz.loadAnimMesh('models/robot.x');
 * blitz.animate(robot, 'loop', 0.5);
 * blitz.updateWorld();
 * ```
 */
export class Blitz3D {
  readonly #files: FileSource;
  readonly #programFolder: string;
  readonly #options: Blitz3DOptions;
  readonly #context: Context;
  readonly #playing = new Set<Animator>();
  readonly #matrices = new Map<string, LoaderMatrix>();

  /** Paths start at `programFolder`, which is also the second place for textures. */
  constructor(files: FileSource, programFolder = '', options: Blitz3DOptions = {}) {
    this.#files = files;
    this.#programFolder = joinPath(programFolder);
    this.#options = options;
    this.#context = createContext(options);
  }

  /** What the files loaded so far have lost or lacked. */
  get diagnostics(): Diagnostic[] {
    return this.#context.report.diagnostics;
  }

  /** Turns every file of a format, "x" or "3ds", that is loaded from now on. The nine numbers are where its X, Y and Z axes go. */
  loaderMatrix(extension: string, ...numbers: [...x: Vec3, ...y: Vec3, ...z: Vec3]): void {
    const id = extension.toLowerCase();
    const loader = LOADERS.get(id);
    if (loader && !loader.ignoresMatrix) this.#matrices.set(id, new LoaderMatrix(numbers));
    else
      this.#context.report.add(
        BLITZ3D.COMMAND_FAILED,
        `LoaderMatrix for ${quote(extension)} has no effect; write "x" or "3ds".`,
      );
  }

  /** One entity with all frames' surfaces, as they are before the animation. */
  async loadMesh(path: string, parent?: Entity): Promise<Entity> {
    return attach(await loadMesh(await this.#open(path)), parent);
  }

  /** Every frame as an entity, in the pose of frame 0 of sequence 0. */
  async loadAnimMesh(path: string, parent?: Entity): Promise<Entity> {
    return attach(await loadAnimMesh(await this.#open(path)), parent);
  }

  /** Returns the new sequence's number; the last one's if the file does not load; -1 if the entity has no animator. */
  async loadAnimSeq(entity: Entity, path: string): Promise<number> {
    const sequences = entity.animator?.sequences;
    if (!sequences) return -1;
    const sequence = await recover(
      async () => loadSequence(entity, await this.#open(path)),
      ({ message }) =>
        this.#context.report.forFile(path).add(BLITZ3D.COMMAND_FAILED, `LoadAnimSeq added nothing. ${message}`),
    );
    if (sequence) sequences.push(sequence);
    return sequences.length - 1;
  }

  /** Adds a sequence of the keys from `first` to `last`, and returns its number; -1 if there is no such source. */
  extractAnimSeq({ animator }: Entity, first: number, last: number, sequence = 0): number {
    const source = animator?.sequences[sequence];
    return source ? animator.sequences.push(extractSequence(source, first, last)) - 1 : -1;
  }

  /**
   * Poses the entity at the beginning of a sequence, or at its end if `speed` is negative, and plays on from there.
   * Mode 0 returns to frame 0. That, and speed 0, leave the entity to be moved by hand. The mode may be Blitz3D's number.
   */
  animate({ animator }: Entity, mode: AnimateMode | 0 | 1 | 2 | 3 = 'loop', speed = 1, sequence = 0): void {
    const chosen = animator?.sequences[sequence];
    if (!chosen) return;
    const named = speed === 0 ? 'stop' : typeof mode === 'number' ? MODES[mode] : mode;
    const time = speed < 0 && named !== 'stop' ? chosen.length : 0;
    applyPose(Object.assign(animator, { mode: named, sequence, speed, time }));
    this.#playing.add(animator);
  }

  /** Moves every playing animation on by its speed times `elapsed`. */
  updateWorld(elapsed = 1): void {
    for (const animator of this.#playing) {
      if (animator.mode === 'stop') this.#playing.delete(animator);
      else advance(animator, elapsed);
    }
  }

  /** Stops the animation and poses it. The time wraps, so the length itself gives frame 0. */
  setAnimTime({ animator }: Entity, time: number, sequence = 0): void {
    const chosen = animator?.sequences[sequence];
    if (chosen) applyPose(Object.assign(animator, { mode: 'stop', sequence, time: wrapTime(time, chosen.length) }));
  }

  /** The frames in the current sequence; -1 if the entity has no animator. */
  animLength({ animator }: Entity): number {
    return animator?.sequences[animator.sequence].length ?? -1;
  }

  /** For this entity alone, not its children. Flag 2 shows the vertex colours. */
  entityFX(entity: Entity, flags: number): void {
    entity.fx = flags;
  }

  /** The first entity of this name, depth first. */
  findChild(entity: Entity, name: string): Entity | undefined {
    return nodesUnder([entity]).find((found) => found.name === name);
  }

  /** 16 numbers: the entity's X, Y and Z axes and its position in the world, each followed by one more. */
  worldMatrix(entity: Entity): Mat4 {
    return worldMatrix(entity);
  }

  /** Where a point of the entity's own space is in the world: by default, the entity itself. */
  worldPosition(entity: Entity, point: Vec3 = [0, 0, 0]): Vec3 {
    return transformPoint(worldMatrix(entity), point);
  }

  async #open(given: string): Promise<Source> {
    const files = cachedFiles(this.#files);
    // The matrices that count are those at the call, not those set while the file is being read.
    const matrices = new Map(this.#matrices);
    const [folder, relative] = isAbsolutePath(given)
      ? [folderOf(given), fileNameOf(given)]
      : [this.#programFolder, given];
    const file = await findFile(files, folder, relative);
    if (!file)
      throw new RelicmeshError(
        CORE.FILE_NOT_FOUND,
        `There is no file ${quote(describePath(files, joinPath(folder, relative)))}.`,
      );
    const context = createContext({ limits: this.#context.limits, report: this.#context.report.forFile(given) });
    const { textEncoding, strictCounts = false } = this.#options;
    const id = loaderIdOf(file.bytes, file.path);
    const loader = LOADERS.get(id) as Loader;
    const loading = {
      ...context,
      files,
      cache: files.cache,
      textures: new TextureFinder({ files }),
      path: file.path,
      textureFolders: [this.#programFolder],
      matrix: matrices.get(id) ?? new LoaderMatrix(loader.matrix),
      strictCounts,
      textEncoding,
    };
    return { loader, document: loader.read(file.bytes, { ...context, textEncoding }), loading };
  }
}

function attach(entity: Entity, parent: Entity | undefined): Entity {
  entity.parent = parent;
  parent?.children.push(entity);
  return entity;
}
