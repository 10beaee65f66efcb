// A scene as a level: its map, its level file and its entities. Only what differs from the files that are there is written.
import { groupBy } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import { describePath, type FileSource } from '../../../../core/files/file-source.js';
import { fileNameOf, foldPath, joinPath } from '../../../../core/files/paths.js';
import { transformPoint } from '../../../../core/math/matrix.js';
import { scaled } from '../../../../core/math/vector.js';
import { encodeLatin1 } from '../../../../core/text/text.js';
import type { WrittenFiles } from '../../../../formats/format.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import { writeEntity } from '../../../../formats/painkiller/document/entity.js';
import { refuseLoss } from '../../../../formats/replace.js';
import { createNode } from '../../../../scene/create.js';
import { allNodes } from '../../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../../scene/types.js';
import { warnOfStaleCache } from '../../folders/collision-cache.js';
import type { LevelJob } from '../../folders/texture-search.js';
import { showsEntity, withoutEntities } from '../../from-scene/nodes.js';
import { entityExtras, levelExtras } from '../extras.js';
import { GameFiles } from '../folders/game-files.js';
import { isLevelsFile, placeOfLevel, readLevelFolder, type StoredEntity } from '../folders/level-folder.js';
import { Templates } from '../folders/templates.js';
import { isMultiplayer, isSpawn, SPAWN_PREFIX } from '../rules/classes.js';
import { Floors } from '../rules/floor.js';
import { sunOf } from '../rules/lights.js';
import { PART_NAMES } from '../rules/placement.js';
import { dimmed, intensityFactorOf, type OpenEntity, openEntity, writeEntityNode } from './entities.js';
import { FolderChanges } from './folder-changes.js';
import { type LevelWrite, openLevelFile, writeLevelMap } from './level-file.js';
import { findLevelNodes, type LevelNodes } from './nodes.js';
import { warnOfAbsentModels, warnOfPacked } from './warnings.js';

/** A level cannot be started without a place to start at, so a plain scene that has none gets one. */
function spawnToAdd({ scene, editor, place, job }: LevelWrite, { start }: LevelNodes): Scene['roots'] {
  if (start && !isMultiplayer(place.name)) return [];
  const found = start ? undefined : new Floors(withoutEntities(scene), editor.mapScale).findSpawn();
  const translation = start ? transformPoint(start.world, [0, 0, 0]) : found && scaled(found, 1 / editor.mapScale);
  if (!translation) return [];
  const name = `${SPAWN_PREFIX}_001`;
  job.report.add(
    PAINKILLER.SPAWN_ADDED,
    `${quote(name)} is at ${translation.map((value) => value.toFixed(1)).join(', ')}.`,
  );
  return [createNode(name, { translation })];
}

/** Of the entities that have no node, those that the user deleted. It refuses to lose those that the scene never had. */
function entitiesToRemove(
  absent: StoredEntity[],
  nodes: LevelNodes,
  { extras: { levelFile }, job }: LevelWrite,
): StoredEntity[] {
  const { options, report } = job;
  const had = new Set(levelFile?.entities.map(foldPath));
  const lostLights =
    levelFile && !nodes.sun && !nodes.entities.some(({ placedLight }) => placedLight) && !options.force;
  if (lostLights) report.add(PAINKILLER.LIGHTS_KEPT, 'The scene has no lights.');
  const isKept = (entity: StoredEntity): boolean =>
    Boolean(lostLights && entity.className === 'CLight') ||
    (!levelFile && isSpawn(entity) && !nodes.entities.some(isSpawn));
  const isDeleted = ({ file }: StoredEntity): boolean => had.has(foldPath(file));
  const gone = absent.filter((entity) => !isKept(entity));
  if (options.merge) return gone.filter(isDeleted);
  refuseLoss(
    job,
    job.path,
    gone.flatMap((entity) => (isDeleted(entity) ? [] : entity.file)),
    'file',
  );
  return gone;
}

/** The new names of the entities that have one node, and that under another name. */
function renamedAmong(entities: OpenEntity[]): Map<string, string> {
  const present = new Set(entities.map(({ name }) => name));
  const groups = [...groupBy(entities, ({ extras }) => extras.name)];
  return new Map(
    groups.flatMap(([old, [first]]): [string, string][] =>
      old === undefined || present.has(old) ? [] : [[old, first.name]],
    ),
  );
}

function nodesWithSpawn(write: LevelWrite, templates: Templates, existing: StoredEntity[], isNew: boolean): LevelNodes {
  const { scene, extras, place, job } = write;
  const bases = allNodes(scene).map((node) => entityExtras(node).entity?.values?.BaseObj);
  const used = bases.filter((name): name is string => typeof name === 'string' && name.includes('.'));
  const around = { templates: [...templates.fileNames, ...used], had: extras.levelFile?.entities ?? [], existing };
  const nodes = findLevelNodes(scene, around, job.report);
  const lacksSpawn = !extras.levelFile && ![...nodes.entities, ...existing].some(isSpawn);
  if (lacksSpawn && (isNew || isMultiplayer(place.name)))
    nodes.entities.push(...findLevelNodes({ ...scene, roots: spawnToAdd(write, nodes) }, around, job.report).entities);
  return nodes;
}

/** `own` has the level's folder as it is. `job.path` is the level file's. */
export async function writeLevel(scene: Scene, own: FileSource, game: GameFiles, job: LevelJob): Promise<WrittenFiles> {
  const { report } = job;
  const place = placeOfLevel(job.path);
  const extras = levelExtras(scene, report);
  const existingFile = await own.read(job.path);
  const write: LevelWrite = {
    scene,
    extras,
    place,
    game,
    job,
    ...openLevelFile(existingFile, extras, place.name, job),
  };
  const { editor, formerMap = '' } = write;
  const isNewLevel = !existingFile && !extras.levelFile;

  const folder = await readLevelFolder(place, { ...job, files: own });
  const changes = new FolderChanges(folder);
  const carried = new Map(
    Object.entries(extras.levelFile?.files ?? {}).flatMap(([file, text]): [string, Uint8Array][] =>
      isLevelsFile(file) ? [[file, encodeLatin1(text)]] : [],
    ),
  );
  for (const [file, bytes] of existingFile ? [] : carried) if (!changes.get(file)) changes.put(file, bytes);
  const templates = await Templates.open(game, { ...folder, others: new Map([...carried, ...folder.others]) }, job);

  const nodes = nodesWithSpawn(write, templates, folder.entities, isNewLevel);
  const existing = new Map(folder.entities.map((entity) => [foldPath(entity.file), entity]));
  const entities: OpenEntity[] = [];
  for (const node of nodes.entities)
    entities.push(await openEntity(node, { existing, templates, mapScale: editor.mapScale }, job));
  const written = new Set(entities.map((entity) => entity.existing));
  const absent = folder.entities.filter((entity) => !written.has(entity));
  for (const { file } of entitiesToRemove(absent, nodes, write)) changes.remove(file);
  await warnOfPacked(entities, extras.levelFile?.entities ?? [], job);
  if (!existingFile) await warnOfAbsentModels(scene, editor.object, game, job);

  const { sun, start = isNewLevel ? entities.find(isSpawn) : undefined } = nodes;
  const sunLight = sun?.placedLight;
  const factor = intensityFactorOf([sunLight?.light, isNewLevel ? undefined : sunOf(editor.object)], entities);
  const renamed = renamedAmong(entities);
  for (const entity of entities) {
    changes.put(entity.file, writeEntityNode(entity, renamed, factor, job));
    if (entity.extras.file && !entity.existing) changes.copyScript(entity.extras.file, entity.file);
  }
  const map = await writeLevelMap(write);
  if (map) changes.followMeshes(map.names, carried);
  if (start) editor.placeStart(start.world, isNewLevel);
  if (sunLight) editor.setSun(dimmed(sunLight.light, factor), sunLight.world, !extras.levelFile);
  const remaining = [...entities, ...folder.entities.filter(({ file }) => changes.get(file))];
  if (isMultiplayer(place.name) && !remaining.some(isSpawn))
    report.add(PAINKILLER.NO_SPAWN, `${quote(place.name)} has no spawn point.`);

  const pathOf = (file: string): string => joinPath(place.folder, file);
  for (const file of changes.removed)
    report.add(PAINKILLER.FILE_REMOVED, `${quote(file)} is removed.`, { subjects: [file] });
  const stored = new Set<object>([...(map?.stored ?? []), ...partsOfEntities(scene, nodes)]);
  const files: WrittenFiles = [
    { path: job.path, bytes: writeEntity(editor.document, job), stored, removes: changes.removed.map(pathOf) },
    ...changes.changed.map(({ file, bytes }) => ({ path: pathOf(file), bytes, attached: true })),
  ];
  if (map?.bytes) {
    // A map that is there already, and that the level did not name, is another level's.
    const attached = fileNameOf(map.path).toLowerCase() === fileNameOf(formerMap).toLowerCase();
    files.push({ path: map.path, bytes: map.bytes, attached });
  }
  return files;
}

/** The nodes that are not to be reported as lost. For the same reason it removes the meshes that only show entities. */
function partsOfEntities(scene: Scene, { entities, start }: LevelNodes): SceneNode[] {
  for (const node of allNodes(scene)) if (showsEntity(node)) node.mesh = undefined;
  const placed = [...entities, ...entities.flatMap(({ points }) => points), ...(start ? [start] : [])];
  return [...placed.map(({ node }) => node), ...allNodes(scene).filter(({ name }) => name === PART_NAMES.sky)];
}

export async function sceneToLevel(scene: Scene, job: LevelJob): Promise<WrittenFiles> {
  const { data, isInGame } = placeOfLevel(job.path);
  if (!isInGame)
    job.report.add(PAINKILLER.LEVEL_MISPLACED, `The game will not find ${quote(describePath(job.files, job.path))}.`);
  const files = await writeLevel(scene, job.files, new GameFiles(job, data), job);
  const map = files.find(({ path }) => /\.mpk$/i.test(path));
  if (map) await warnOfStaleCache(map.bytes, { ...job, path: map.path });
  return files;
}
