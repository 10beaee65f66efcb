// A level as the game has it once it is loaded: every entity with the values of its templates.
import { aboutFile, quote } from '../../../../core/diagnostics.js';
import { describePath, type FoundFile } from '../../../../core/files/file-source.js';
import { extensionOf, joinPath } from '../../../../core/files/paths.js';
import type { Job } from '../../../../formats/format.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import { readDat } from '../../../../formats/painkiller/document/dat.js';
import type { EntityDocument } from '../../../../formats/painkiller/document/entity.js';
import { type OwnValues, ownValuesOf, withValues } from '../../../../formats/painkiller/document/entity-values.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';
import { readMpk } from '../../../../formats/painkiller/document/mpk.js';
import type { Scene } from '../../../../scene/types.js';
import type { LevelJob } from '../../folders/texture-search.js';
import { datToScene, mpkToScene } from '../../to-scene/levels.js';
import { defaultsOf, mapScaleOf, textAt } from '../rules/classes.js';
import { GameFiles } from './game-files.js';
import { type LevelFolder, type LevelPlace, placeOfLevel, readLevelFolder, type StoredEntity } from './level-folder.js';
import { type Base, Templates } from './templates.js';

export interface Entity extends StoredEntity {
  values: OwnValues;
  base: Base;
  object: EntityTable;
}

export interface Level extends LevelPlace, Pick<LevelFolder, 'others'> {
  game: GameFiles;
  values: OwnValues;
  object: EntityTable;
  mapScale: number;
  entities: Entity[];
}

export async function openLevel(document: EntityDocument, job: Job): Promise<Level> {
  const place = placeOfLevel(job.path);
  const game = new GameFiles(job, place.data);
  // A mod's level is whole in its archive, whatever loose files an earlier state of it has left.
  const isInMod = job.archive !== undefined && extensionOf(job.archive.path) !== '.pak';
  const files = isInMod ? job.archive.inside : job.archive ? await game.with('Levels') : job.files;
  const folder = await readLevelFolder(place, { ...job, files });
  const templates = await Templates.open(game, folder, job);
  const entities: Entity[] = [];
  for (const stored of folder.entities) {
    const values = ownValuesOf(stored.document, stored.name);
    const base = await templates.baseOf(values, stored.className);
    templates.reportMissing(base);
    entities.push({ ...stored, values, base, object: withValues(base.object, values) });
  }
  const values = ownValuesOf(document, place.name);
  const object = withValues(defaultsOf('CLevel'), values);
  return { ...place, game, others: folder.others, values, object, mapScale: mapScaleOf(object), entities };
}

/** The job for a file that the level names. What goes wrong there carries that file's name. */
export async function jobForPart({ game, object }: Level, path: string, job: Job): Promise<LevelJob> {
  const level = { textures: await game.with('Textures'), overbright: object.Overbright === true };
  return { ...job, path, level, report: job.report.forFile(describePath(job.files, path)) };
}

export async function findMap({ game, object, data }: Level, { files, report }: Job): Promise<FoundFile | undefined> {
  const name = textAt(object, 'Map');
  const found = await game.find('Maps', name);
  if (found) return found;
  const folder = quote(describePath(files, joinPath(data, 'Maps')));
  const message = name ? `The map ${quote(name)} is not in ${folder}, or in an archive.` : 'The level names no map.';
  return void report.add(PAINKILLER.MAP_MISSING, message, { subjects: name ? [name] : [] });
}

export async function mapToScene({ path, bytes }: FoundFile, level: Level, given: Job): Promise<Scene> {
  const job = await jobForPart(level, path, given);
  return aboutFile(describePath(job.files, path), async () =>
    extensionOf(path) === '.dat' ? datToScene(readDat(bytes, job), job) : mpkToScene(readMpk(bytes, job), job),
  );
}
