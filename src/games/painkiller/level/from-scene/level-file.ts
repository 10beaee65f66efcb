// The level file of a level that is being written, and the map that it names.
import { Reporter } from '../../../../core/diagnostics.js';
import { recover } from '../../../../core/recover.js';
import { readEntity } from '../../../../formats/painkiller/document/entity.js';
import { hasLeftOut } from '../../../../scene/left-out.js';
import { allNodes } from '../../../../scene/traverse.js';
import type { Scene } from '../../../../scene/types.js';
import type { LevelJob } from '../../folders/texture-search.js';
import { withoutEntities } from '../../from-scene/nodes.js';
import type { LevelExtras } from '../extras.js';
import type { GameFiles } from '../folders/game-files.js';
import type { LevelPlace } from '../folders/level-folder.js';
import { defaultsOf, mapScaleOf, textAt } from '../rules/classes.js';
import { sourceOf } from './entities.js';
import { EntityEditor } from './entity-editor.js';
import { type MapOrigin, type WrittenMap, writeMap } from './map.js';

/** All that is known while a level is written to `job.path`. */
export interface LevelWrite {
  scene: Scene;
  extras: LevelExtras;
  place: LevelPlace;
  game: GameFiles;
  /** Of the level file. */
  editor: EntityEditor;
  /** The map that the level file named before this write. */
  formerMap?: string;
  job: LevelJob;
}

/** The level file with the values of the extras. A new level has the scene's units for the game's. */
export function openLevelFile(
  existing: Uint8Array | undefined,
  extras: LevelExtras,
  name: string,
  job: LevelJob,
): Pick<LevelWrite, 'editor' | 'formerMap'> {
  const { levelFile, scale = 1, overbright = true } = extras;
  const former = existing && (job.options.force ? recover(() => readEntity(existing, job)) : readEntity(existing, job));
  const { source, before } = sourceOf(levelFile?.source, extras.level ?? name, name, job);
  const editor = new EntityEditor(former ?? source ?? { assignments: [] }, name, defaultsOf('CLevel'), 1);
  const formerMap = former && textAt(editor.object, 'Map');
  if (!former && !source)
    editor.takeValues({ BaseObj: 'CLevel', Name: name, Scale: scale, Overbright: overbright }, {});
  editor.takeValues(levelFile?.values ?? before, before);
  editor.mapScale = mapScaleOf(editor.object);
  return { editor, formerMap };
}

function originOf({ scene, extras: { levelFile, level } }: LevelWrite): MapOrigin {
  if (levelFile?.hasMap === false) return 'without map';
  if (hasLeftOut(scene, 'helper')) return 'without helpers';
  return level ? 'whole' : 'unknown';
}

/** A level that is saved under another name shares the first one's map only as long as that is unedited. */
async function mapNameOf(map: Scene, { extras, place, game, editor, formerMap, job }: LevelWrite): Promise<string> {
  const own = `${place.name}.mpk`;
  const named = textAt(editor.object, 'Map') || own;
  if (!extras.levelFile || extras.level?.toLowerCase() === place.name.toLowerCase()) return named;
  if (!extras.levelFile.hasMap || formerMap?.toLowerCase() === own.toLowerCase()) return formerMap || named;
  const trial = { ...job, report: new Reporter(), textureWishes: { wishes: [] } };
  const { bytes, replaces } = await writeMap(map, named, 'whole', game, trial);
  return bytes && replaces ? own : named;
}

/** Undefined for a scene without geometry, which leaves the map alone. */
export async function writeLevelMap(write: LevelWrite): Promise<WrittenMap | undefined> {
  const map = withoutEntities(write.scene);
  if (!allNodes(map).some(({ mesh }) => mesh)) return undefined;
  const name = await mapNameOf(map, write);
  write.editor.set('Map', name);
  return writeMap(map, name, originOf(write), write.game, write.job);
}
