// What a write cannot put right, because it lies in other files than the level's.
import { quote } from '../../../../core/diagnostics.js';
import { findFile } from '../../../../core/files/file-source.js';
import { extensionOf, foldPath } from '../../../../core/files/paths.js';
import type { Job } from '../../../../formats/format.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';
import { withoutBlenderNumber } from '../../../../scene/blender-names.js';
import { allMeshes } from '../../../../scene/traverse.js';
import type { Scene } from '../../../../scene/types.js';
import { withGameArchives } from '../../folders/neighbours.js';
import { SHOWN_MESH } from '../../rules/names.js';
import type { GameFiles } from '../folders/game-files.js';
import { isLevelsFile, placeOfLevel } from '../folders/level-folder.js';
import { textAt } from '../rules/classes.js';

/** `had` are the files of the entities that the scene was made with. */
export async function warnOfPacked(entities: { file: string }[], had: string[], job: Job): Promise<void> {
  const { data, folder } = placeOfLevel(job.path);
  const present = new Set(entities.map(({ file }) => foldPath(file)));
  for (const file of had.filter((each) => !present.has(foldPath(each)) && isLevelsFile(each))) {
    const found = await findFile(await withGameArchives(job, data, 'Levels'), folder, file);
    if (found && !(await findFile(job.files, folder, file)))
      job.report.add(PAINKILLER.ENTITY_STILL_PACKED, `${quote(file)} is in the game's Levels.pak.`, {
        subjects: [file],
      });
  }
}

/** A level only names its models and its sky, so in a new place it may lack those that the scene shows. */
export async function warnOfAbsentModels(
  scene: Scene,
  level: EntityTable,
  game: GameFiles,
  { report }: Job,
): Promise<void> {
  const shown = allMeshes(scene).flatMap(({ name }) =>
    name.startsWith(SHOWN_MESH) ? withoutBlenderNumber(name.slice(SHOWN_MESH.length)) : [],
  );
  for (const name of new Set(shown.map((each) => (each === 'sky' ? textAt(level, 'SkyDome.Map') : each)))) {
    const folder = ({ '.pkmdl': 'Models', '.dat': 'Items', '.mpk': 'Maps' } as const)[extensionOf(name)];
    if (!folder || (await game.find(folder, name))) continue;
    const message = `The level names ${quote(`${folder}/${name}`)}, which is not written with it, and was not found there.`;
    report.add(PAINKILLER.MODEL_MISSING, message, { subjects: [name] });
  }
}
