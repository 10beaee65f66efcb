// The Blitz3D commands that load, texture, shape and animate a model, as the trace takes them.

import { getOrCreate } from '../../../core/collections.js';
import { extensionOf, foldersAbove, joinPath } from '../../../core/files/paths.js';
import type { Vec3 } from '../../../core/math/vector.js';
import type { Findings, Mesh, MeshCommand, ModelFindings, Range, Skin, Step } from './findings.js';
import type { Memory } from './memory.js';
import { constantOf } from './operators.js';
import type { Place } from './syntax.js';
import { type Handle, isA, numberOf, OTHER, optionsOf, type Single, type Value } from './values.js';

/** What a command knows of the statement that runs it. */
export interface Situation {
  place: Place;
  /** The statement that spells out a file's name, which may be the call of a wrapper. */
  namedAt(): Place;
  /** The clock when the innermost loop without a known end began. */
  loopStart: number;
  /** What the source calls the result: its variable, or a short comment. */
  title(): string | undefined;
  /** The ranges that the helper around the statement was asked to play. */
  helperRanges(): Range[];
  /** Whether the statement may run with other numbers than these, as in a loop over an entity's children. */
  mayVary: boolean;
}

type Command = (this: Commands, args: Single[], at: Situation) => Value;

export const FREEING: ReadonlySet<string> = new Set(['freetexture', 'freebrush', 'freeentity']);

const SPHERE_OR_CUBE_MAP = 64 | 128;
const MOST_PER_MODEL = 1000;
const LONGEST_ROUTE = 8;
const LAST_FRAME = 1e6;

const entityOf = (mesh: Mesh, isCopy = false, route: Step[] = []): Handle => ({
  is: 'entity',
  key: `entity ${isCopy} ${mesh.path} ${JSON.stringify(route)}`,
  mesh,
  isCopy,
  route,
});

function childOf(parent: Single, step: Step): Value {
  if (!isA(parent, 'entity') || parent.route.length >= LONGEST_ROUTE) return undefined;
  const isSameWalk = step.is === 'anyChild' && parent.route.at(-1)?.is === 'anyChild';
  return isSameWalk ? parent : entityOf(parent.mesh, parent.isCopy, [...parent.route, step]);
}

const meshOf = (value: Single): Mesh | undefined => (isA(value, 'entity') ? value.mesh : undefined);
const skinOf = (value: Single): Skin | undefined =>
  isA(value, 'texture') || isA(value, 'brush') ? value.skin : undefined;
const keyOf = ({ file, line }: Place): string => `${file}:${line}`;

function numbersOf(args: Single[], count: number): number[] | undefined {
  const numbers = args.slice(0, count).flatMap((arg) => numberOf(arg) ?? []);
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** Descending bounds play backwards. */
export function rangeOf(from: Single, to: Single, speed?: Single): Range | undefined {
  const [first, last] = numbersOf([from, to], 2)?.sort((a, b) => a - b) ?? [];
  return first >= 0 && last > first && last < LAST_FRAME
    ? { first, last, speed: Math.abs(numberOf(speed) ?? 0) || undefined }
    : undefined;
}

export class Commands {
  readonly #findings: Findings;
  readonly #memory: Memory;
  readonly #find: (path: string) => string | undefined;
  readonly #home: string;
  #folder: string;
  /** By extension. */
  readonly #loaderMatrices = new Map<string, number[]>();
  #brushes = 0;

  /** `home` is the program's folder. */
  constructor(findings: Findings, memory: Memory, home: string, find: (path: string) => string | undefined) {
    this.#findings = findings;
    this.#memory = memory;
    this.#find = find;
    this.#home = home;
    this.#folder = home;
  }

  restart(): void {
    this.#folder = this.#home;
    this.#loaderMatrices.clear();
  }

  /** CurrentDir gives a path from the game's top, with a leading slash. */
  #pathOf(folder: string, name: string): string {
    return /^[\\/]/.test(name) ? joinPath(name).replace(/^\/+/, '') : joinPath(folder, name);
  }

  /** Source is often kept in a folder below the one that the program runs in. */
  #fileOf(name: Single): string | undefined {
    if (typeof name !== 'string' || name === '') return undefined;
    for (const folder of [this.#folder, ...foldersAbove(this.#home), '']) {
      const found = this.#find(this.#pathOf(folder, name.trim()));
      if (found) return found;
    }
    return undefined;
  }

  #model({ path }: Mesh): ModelFindings {
    return getOrCreate(this.#findings, path, () => ({
      meshes: [],
      ranges: new Map(),
      sequenceFiles: new Set(),
      pitches: new Map(),
    }));
  }

  #load(name: Single, isAnimated: boolean, at: Situation): Handle {
    const path = this.#fileOf(name);
    if (!path) return OTHER;
    const loaderMatrix = this.#loaderMatrices.get(extensionOf(path));
    const mesh: Mesh = {
      path,
      place: at.namedAt(),
      born: this.#memory.now(),
      isAnimated,
      loaderMatrix,
      commands: new Map(),
      skins: new Map(),
    };
    const { meshes } = this.#model(mesh);
    if (meshes.length < MOST_PER_MODEL) meshes.push(mesh);
    return entityOf(mesh);
  }

  #skin([name, flags]: Single[]): Skin | undefined {
    const path = this.#fileOf(name);
    return path ? { path, flags: constantOf(flags) } : undefined;
  }

  #brush(skin?: Skin): Handle {
    return { is: 'brush', key: `brush ${skin ? `${skin.path} ${skin.flags}` : this.#brushes++}`, skin };
  }

  #applySkin(target: Single, source: Single, at: Situation): undefined {
    const skin = skinOf(source);
    if (!(isA(target, 'surface') || isA(target, 'entity')) || !skin || skin.flags & SPHERE_OR_CUBE_MAP) return;
    const { mesh } = target;
    const route = target.route.every(({ is }) => is === 'anyChild') ? [] : target.route;
    // LoadMesh joins the parts, so any child is another model.
    if (route.length > 0 && !mesh.isAnimated) return;
    const surface = target.is === 'surface' ? target.index : undefined;
    const isCertain = this.#memory.armStart < mesh.born && !(target.is === 'entity' && target.isCopy);
    const isRootOnly = mesh.isAnimated && target.is === 'entity' && target.route.length === 0;
    const isBrush = isA(source, 'brush');
    const key = JSON.stringify([skin, route, surface]);
    const applied = { ...skin, place: at.namedAt(), route, surface, isBrush, isCertain, isRootOnly };
    getOrCreate(mesh.skins, key, () => applied).isRootOnly &&= isRootOnly;
  }

  /** A command that runs on every frame is an animation, and one on a hierarchy moves only its root's vertices. */
  #shape(entity: Single, command: MeshCommand | undefined, { place, loopStart }: Situation): undefined {
    const mesh = meshOf(entity);
    if (command && mesh && !mesh.isAnimated && mesh.born > loopStart && mesh.commands.size < MOST_PER_MODEL)
      mesh.commands.set(`${keyOf(place)} ${JSON.stringify(command)}`, command);
  }

  #addRange(entity: Single, range: Range | undefined, name?: string): Value {
    const mesh = meshOf(entity);
    if (!mesh?.isAnimated || !range) return undefined;
    const { ranges } = this.#model(mesh);
    if (ranges.size >= MOST_PER_MODEL) return undefined;
    const known = getOrCreate(ranges, `${range.first}-${range.last}`, () => ({ ...range }));
    known.speed ??= range.speed;
    known.name ??= name;
    return { is: 'sequence', key: `sequence ${mesh.path} ${range.first}-${range.last}`, range: known };
  }

  /** The commands that add to the findings. The trace follows every function that leads to one. */
  static readonly RECORDED: ReadonlyMap<string, Command> = new Map(
    Object.entries<Command>({
      loadmesh([name], at) {
        return this.#load(name, false, at);
      },
      loadanimmesh([name], at) {
        return this.#load(name, true, at);
      },
      loadmd2([name], at) {
        return this.#load(name, true, at);
      },
      loadtexture(args) {
        const skin = this.#skin(args);
        return skin ? { is: 'texture', key: `texture ${skin.path} ${skin.flags}`, skin } : OTHER;
      },
      loadbrush(args) {
        return this.#brush(this.#skin(args));
      },
      brushtexture([brush, texture, , layer]) {
        if (isA(brush, 'brush') && !numberOf(layer)) brush.skin = skinOf(texture);
        return undefined;
      },
      entitytexture([entity, texture, , layer], at) {
        return numberOf(layer) ? undefined : this.#applySkin(entity, texture, at);
      },
      paintmesh([entity, brush], at) {
        return this.#applySkin(entity, brush, at);
      },
      paintentity([entity, brush], at) {
        return this.#applySkin(entity, brush, at);
      },
      paintsurface([surface, brush], at) {
        return this.#applySkin(surface, brush, at);
      },
      copyentity: ([entity]) => (isA(entity, 'entity') ? entityOf(entity.mesh, true, entity.route) : entity),
      copymesh([entity]) {
        const mesh = meshOf(entity);
        if (!mesh || this.#model(mesh).meshes.length >= MOST_PER_MODEL) return OTHER;
        const copy = { ...mesh, born: this.#memory.now(), commands: new Map(mesh.commands), skins: new Map() };
        this.#model(mesh).meshes.push(copy);
        return entityOf(copy);
      },
      scalemesh([entity, ...rest], at) {
        const by = numbersOf(rest, 3) as Vec3 | undefined;
        return this.#shape(entity, by && { is: 'scale', by }, at);
      },
      rotatemesh([entity, ...rest], at) {
        const by = numbersOf(rest, 3) as Vec3 | undefined;
        return this.#shape(entity, by && { is: 'rotate', by }, at);
      },
      positionmesh([entity, ...rest], at) {
        const by = numbersOf(rest, 3) as Vec3 | undefined;
        return this.#shape(entity, by && { is: 'move', by }, at);
      },
      fitmesh([entity, ...rest], at) {
        const corner = (numbersOf(rest, 3) ?? [0, 0, 0]) as Vec3;
        const size = numbersOf(rest.slice(3), 3) as Vec3 | undefined;
        return this.#shape(entity, size && { is: 'fit', corner, size, isUniform: Boolean(numberOf(rest[6])) }, at);
      },
      loadermatrix([extension, ...rest]) {
        const matrix = numbersOf(rest, 9);
        if (matrix && typeof extension === 'string') this.#loaderMatrices.set(extensionOf(`a.${extension}`), matrix);
        return undefined;
      },
      rotateentity([entity, pitch], { place }) {
        if (!isA(entity, 'entity') || entity.route.length > 0) return undefined;
        const pitchOf = isA(pitch, 'sum') ? pitch.pitchOf : undefined;
        const isOwn = pitchOf?.flatMap(optionsOf).some(({ value }) => meshOf(value)?.path === entity.mesh.path);
        const degrees = constantOf(pitch);
        if (!isOwn)
          this.#model(entity.mesh).pitches.set(`${keyOf(place)} ${degrees}`, { degrees, isRelative: !!pitchOf });
        return undefined;
      },
      extractanimseq([entity, first, last, sequence], at) {
        const offset = isA(sequence, 'sequence') ? sequence.range.first : 0;
        const range = numberOf(sequence) ? undefined : rangeOf(first, last);
        return this.#addRange(entity, range && { first: range.first + offset, last: range.last + offset }, at.title());
      },
      loadanimseq([entity, name]) {
        const [mesh, path] = [meshOf(entity), this.#fileOf(name)];
        if (mesh?.isAnimated && path && path !== mesh.path) this.#model(mesh).sequenceFiles.add(path);
        return undefined;
      },
      animate([, , speed, sequence]) {
        if (isA(sequence, 'sequence')) sequence.range.speed ??= Math.abs(numberOf(speed) ?? 0) || undefined;
        return undefined;
      },
      animatemd2([entity, , speed, first, last]) {
        return void this.#addRange(entity, rangeOf(first, last, speed));
      },
      setanimtime([entity], at) {
        for (const range of meshOf(entity) ? at.helperRanges() : []) this.#addRange(entity, range);
        return undefined;
      },
      changedir([name]) {
        if (typeof name === 'string') this.#folder = this.#pathOf(this.#folder, name).slice(0, 1000);
        return undefined;
      },
    }),
  );

  static readonly #OTHERS: ReadonlyMap<string, Command> = new Map(
    Object.entries<Command>({
      currentdir() {
        return `/${this.#folder}/`;
      },
      createbrush() {
        return this.#brush();
      },
      getchild: ([entity, number], { mayVary }) =>
        childOf(
          entity,
          typeof number === 'bigint' && !mayVary ? { is: 'child', number: Number(number) } : { is: 'anyChild' },
        ),
      findchild: ([entity, name]) =>
        childOf(entity, { is: 'named', name: typeof name === 'string' ? name : undefined }),
      getsurface([entity, number]) {
        if (!isA(entity, 'entity')) return undefined;
        const index = typeof number === 'bigint' && number > 0 ? Number(number) - 1 : undefined;
        return {
          is: 'surface',
          key: `surface ${index} of ${entity.key}`,
          mesh: entity.mesh,
          route: entity.route,
          index,
        };
      },
      entitypitch: ([entity]) => ({ is: 'sum', constant: 0, pitchOf: [entity] }),
    }),
  );

  static named(name: string): Command | undefined {
    const command = Commands.RECORDED.get(name) ?? Commands.#OTHERS.get(name);
    return command ?? (/^(create|load(sprite|terrain|bsp|animtexture)$)/.test(name) ? () => OTHER : undefined);
  }
}
