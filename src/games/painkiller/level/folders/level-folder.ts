// Levels/<Name>: the level file, a file for each entity, and the scripts and templates that go with them.
import { type FileSource, listFolder } from '../../../../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isContainedPath,
  isLitter,
  joinPath,
  stemOf,
} from '../../../../core/files/paths.js';
import type { Job } from '../../../../formats/format.js';
import { type EntityDocument, readEntity } from '../../../../formats/painkiller/document/entity.js';
import { readNeighbour } from '../../folders/neighbours.js';
import { classOfFile, knownClass, nameOfFile } from '../rules/classes.js';

export interface LevelPlace {
  name: string;
  folder: string;
  /** The game's Data folder. For a level that is not in the game's layout, its own folder. */
  data: string;
  isInGame: boolean;
}

export interface StoredEntity {
  name: string;
  className: string;
  /** From the level's folder. */
  file: string;
  bytes: Uint8Array;
  document: EntityDocument;
}

export interface LevelFolder {
  entities: StoredEntity[];
  /** Scripts, templates, `MapEntities`, and entities that cannot be read, by their paths from the level's folder. */
  others: Map<string, Uint8Array>;
}

/** It ends a walk through links that lead in a circle. */
const MOST_SUBFOLDERS = 8;

const hasOwnFolder = ({ name, folder }: Pick<LevelPlace, 'name' | 'folder'>): boolean =>
  fileNameOf(folder).toLowerCase() === name.toLowerCase();

export function placeOfLevel(path: string): LevelPlace {
  const [name, folder] = [stemOf(path), folderOf(path)];
  const isInLevels = fileNameOf(folderOf(folder)).toLowerCase() === 'levels';
  const data = isInLevels ? folderOf(folderOf(folder)) : folder;
  return { name, folder, data, isInGame: isInLevels && hasOwnFolder({ name, folder }) };
}

/** The files below a folder, as paths from there. A name without an extension is taken for a folder's. */
export async function filesBelow(files: FileSource, folder: string, depth = 0): Promise<string[]> {
  const paths: string[] = [];
  for (const name of (await listFolder(files, folder)).filter((each) => !isLitter(each)).sort()) {
    if (extensionOf(name) !== '') paths.push(name);
    else if (depth < MOST_SUBFOLDERS)
      for (const path of await filesBelow(files, joinPath(folder, name), depth + 1)) paths.push(`${name}/${path}`);
  }
  return paths;
}

export const isEntityFile = (file: string): boolean =>
  isContainedPath(file) && /^C[^/]*\//i.test(file) && ![undefined, 'CLevel'].includes(classOfFile(file));

export const isMeshSettings = (file: string): boolean => /^MapEntities\/[^/]+\.E\w+$/i.test(file);

/** Whether a level's folder may have such a file, apart from the level file. */
export function isLevelsFile(file: string): boolean {
  const isScript = extensionOf(file) === '.lua' || (file.includes('/') && classOfFile(file) !== undefined);
  return isContainedPath(file) && !/(^|[\\/])\./.test(file) && (isScript || isMeshSettings(file));
}

async function listLevel(files: FileSource, place: LevelPlace): Promise<string[]> {
  const paths: string[] = [];
  // A level file may have been put among the user's own files, which are not the level's.
  const isOwn = hasOwnFolder(place);
  for (const name of (await listFolder(files, place.folder)).toSorted()) {
    const isFolder = extensionOf(name) === '';
    if (!isFolder && (isOwn || stemOf(name) === place.name)) paths.push(name);
    if (isFolder && (isOwn || knownClass(name) || /^(Templates|MapEntities)$/i.test(name)))
      for (const path of await filesBelow(files, joinPath(place.folder, name))) paths.push(`${name}/${path}`);
  }
  return paths.filter(isLevelsFile);
}

/** Reads from `job.files`. */
export async function readLevelFolder(place: LevelPlace, job: Job): Promise<LevelFolder> {
  const level: LevelFolder = { entities: [], others: new Map() };
  for (const file of await listLevel(job.files, place)) {
    await readNeighbour(job, joinPath(place.folder, file), (bytes) => {
      job.budget.spend(bytes.length, 'The files of the level');
      level.others.set(file, bytes);
      if (!isEntityFile(file)) return;
      const document = readEntity(bytes, job);
      level.entities.push({ name: nameOfFile(file), className: classOfFile(file) as string, file, bytes, document });
      level.others.delete(file);
    });
  }
  return level;
}
