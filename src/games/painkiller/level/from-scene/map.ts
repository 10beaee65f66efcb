// A level's map. One that the scene has not changed is not written, and of one that it has, the other meshes keep their bytes.
import { groupBy } from '../../../../core/collections.js';
import { Reporter } from '../../../../core/diagnostics.js';
import type { FoundFile } from '../../../../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isContainedPath,
  joinPath,
  portablePath,
  safeFileName,
} from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import { type DatDocument, readDat } from '../../../../formats/painkiller/document/dat.js';
import { type StoredName, textOf } from '../../../../formats/painkiller/document/fields.js';
import { type MpkMesh, readMpk, writeMpk } from '../../../../formats/painkiller/document/mpk.js';
import { SLOT_NAMES, textureNameOf } from '../../../../formats/painkiller/document/slots.js';
import { refuseLoss, WITHOUT_MERGE } from '../../../../formats/replace.js';
import { hasLeftOut } from '../../../../scene/left-out.js';
import type { Scene } from '../../../../scene/types.js';
import { spellFolder } from '../../folders/layout.js';
import type { LevelJob } from '../../folders/texture-search.js';
import { buildMpkMeshes, sceneToDat } from '../../from-scene/levels.js';
import { levelLookOf } from '../../rules/keywords.js';
import { BOX_TRIANGLES, cornersOfBox } from '../../rules/volumes.js';
import type { GameFiles } from '../folders/game-files.js';
import { type ComparedMesh, isSameMesh } from './same-mesh.js';

export interface WrittenMap {
  path: string;
  /** Undefined if the game has this map already. */
  bytes?: Uint8Array;
  /** Whether it takes the place of a map that the game has. */
  replaces: boolean;
  /** Each mesh's name, with the one that it had when the scene was made, if the scene remembers that. */
  names: { name: string; before?: string }[];
  stored: ReadonlySet<object>;
}

/** How much of the level's map the scene was made with. A mesh that it had and now lacks was deleted by the user. */
export type MapOrigin = 'whole' | 'without helpers' | 'without map' | 'unknown';

function comparedMpkMesh({ vertices, indices, materials }: MpkMesh): ComparedMesh {
  const runs = materials.map((run) => {
    const slots = SLOT_NAMES.map((key) => [textOf(run[key].name), ...run[key].transform]);
    return { firstIndex: run.firstIndex, triangleCount: run.triangleCount, look: JSON.stringify(slots) };
  });
  return { vertices, indices, runs };
}

function comparedDatObject({ content }: DatDocument['objects'][number]): ComparedMesh {
  if (content.kind === 'WorldMesh') {
    const look = (texture: unknown): string => JSON.stringify([texture, content.lightmap || '', content.flags]);
    return { ...content, runs: content.materials.map(({ texture, ...run }) => ({ ...run, look: look(texture) })) };
  }
  if (content.kind === 'AntiPortal') return { vertices: content, indices: content.indices, runs: [] };
  const positions = content.kind === 'unknown' ? new Float32Array(24) : cornersOfBox(content.box);
  return { vertices: { positions }, indices: BOX_TRIANGLES, runs: [] };
}

/** The meshes of the former map that the scene lacks, and did not come from. */
function meshesNeverHad(former: string[], built: string[], origin: MapOrigin): Set<string> {
  const present = new Set(built);
  const absent = former.filter((name) => !present.has(name));
  if (origin === 'without helpers') return new Set(absent.filter((name) => levelLookOf(name).hidden));
  const isForeign = origin === 'without map' || (origin === 'unknown' && absent.length === former.length);
  return new Set(isForeign ? absent : []);
}

/** `stored` are the names in the former map's lightmap slots. */
function refuseBaked(scene: Scene, stored: StoredName[], job: LevelJob): void {
  if (!hasLeftOut(scene, 'lightmap')) return;
  refuseLoss(job, job.path, [...new Set(stored.map(textureNameOf))].filter(Boolean), 'lightmap', WITHOUT_MERGE);
}

async function writeDatMap(
  scene: Scene,
  former: FoundFile | undefined,
  origin: MapOrigin,
  job: LevelJob,
): Promise<WrittenMap> {
  const [{ bytes, stored = new Set<object>() }] = await sceneToDat(scene, job);
  const quiet = { limits: job.limits };
  const [built, before = []] = [
    readDat(bytes, quiet).objects,
    former && recover(() => readDat(former.bytes, quiet).objects),
  ];
  const [names, formerNames] = [built, before].map((objects) => objects.map(({ name }) => textOf(name)));
  refuseLoss(job, job.path, [...meshesNeverHad(formerNames, names, origin)], 'object', WITHOUT_MERGE);
  refuseBaked(
    scene,
    before.flatMap(({ content }) => (content.kind === 'WorldMesh' ? content.lightmap : [])),
    job,
  );
  const isSame = (object: (typeof built)[number], at: number): boolean =>
    names[at] === formerNames[at] && isSameMesh(comparedDatObject(before[at]), comparedDatObject(object));
  const isKept = former && built.length === before.length && built.every(isSame);
  return {
    path: job.path,
    bytes: isKept ? undefined : bytes,
    replaces: former !== undefined,
    names: names.map((name) => ({ name })),
    stored,
  };
}

async function writeMpkMap(
  scene: Scene,
  former: FoundFile | undefined,
  origin: MapOrigin,
  job: LevelJob,
): Promise<WrittenMap> {
  const { meshes: built, formerNames, stored } = await buildMpkMeshes(scene, job);
  const document = former && recover(() => readMpk(former.bytes, { limits: job.limits, report: new Reporter() }));
  const before = document?.meshes ?? [];
  const nameOf = ({ name }: MpkMesh): string => textOf(name);
  const namesakes = groupBy(before, nameOf);
  const meshes = built.map((mesh) => {
    const namesake = namesakes.get(nameOf(mesh))?.shift();
    return namesake && isSameMesh(comparedMpkMesh(namesake), comparedMpkMesh(mesh)) ? namesake : mesh;
  });
  const neverHad = meshesNeverHad(before.map(nameOf), built.map(nameOf), origin);
  if (job.options.merge) meshes.push(...before.filter((mesh) => neverHad.has(nameOf(mesh))));
  else refuseLoss(job, job.path, [...neverHad], 'object');
  refuseBaked(
    scene,
    before.flatMap(({ materials }) => materials.map(({ lightmap }) => lightmap.name)),
    job,
  );
  // A mesh without triangles is in no scene.
  const kept = new Set(meshes);
  const isKept = document && before.every((mesh) => kept.delete(mesh) || mesh.indices.length === 0) && kept.size === 0;
  const names = meshes.map((mesh, at) => ({ name: nameOf(mesh), before: formerNames[at] }));
  return {
    path: job.path,
    bytes: isKept ? undefined : writeMpk({ ...document, meshes }, job),
    replaces: former !== undefined,
    names,
    stored,
  };
}

/** `name` is the level's `Map`. */
export async function writeMap(
  scene: Scene,
  name: string,
  origin: MapOrigin,
  game: GameFiles,
  given: LevelJob,
): Promise<WrittenMap> {
  const former = await game.find('Maps', name);
  const relative = `Maps/${isContainedPath(name) ? portablePath(name) : safeFileName(fileNameOf(name))}`;
  const [folder] = await spellFolder(await game.with('Maps'), game.data, folderOf(relative));
  const path = former?.path ?? joinPath(folder, fileNameOf(relative));
  // A map of that name would hide the one that the game has elsewhere.
  if (!former && origin === 'without map') refuseLoss(given, given.path, [name], 'map', WITHOUT_MERGE);
  const job = { ...given, path, level: { textures: await game.with('Textures') } };
  return (extensionOf(path) === '.dat' ? writeDatMap : writeMpkMap)(scene, former, origin, job);
}
