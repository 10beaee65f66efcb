// A scene as a level: its map, its level file and its entities. Only what differs from the files that are there is written.
import { groupBy } from '../../../../core/collections.js';
import { quote, Reporter } from '../../../../core/diagnostics.js';
import { describePath, type FileSource } from '../../../../core/files/file-source.js';
import { fileNameOf, foldPath, joinPath } from '../../../../core/files/paths.js';
import { transformPoint } from '../../../../core/math/matrix.js';
import { scaled } from '../../../../core/math/vector.js';
import { recover } from '../../../../core/recover.js';
import { encodeLatin1 } from '../../../../core/text/text.js';
import type { WrittenFiles } from '../../../../formats/format.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import { readEntity, writeEntity } from '../../../../formats/painkiller/document/entity.js';
import { ownValuesOf } from '../../../../formats/painkiller/document/entity-values.js';
import { refuseLoss } from '../../../../formats/replace.js';
import { createNode } from '../../../../scene/create.js';
import { allNodes } from '../../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../../scene/types.js';
import { warnOfStaleCache } from '../../folders/collision-cache.js';
import type { LevelJob } from '../../folders/texture-search.js';
import { showsEntity, withoutEntities } from '../../from-scene/nodes.js';
import { entityExtras, type LevelExtras, levelExtras } from '../extras.js';
import { GameFiles } from '../folders/game-files.js';
import {
  isLevelsFile,
  type LevelPlace,
  placeOfLevel,
  readLevelFolder,
  type StoredEntity,
} from '../folders/level-folder.js';
import { Templates } from '../folders/templates.js';
import { defaultsOf, isMultiplayer, isSpawn, mapScaleOf, SPAWN_PREFIX, textAt } from '../rules/classes.js';
import { Floors } from '../rules/floor.js';
import { sunOf } from '../rules/lights.js';
import { PART_NAMES } from '../rules/placement.js';
import {
  intensityFactorOf,
  type OpenEntity,
  openEntity,
  sourceOf,
  storedLightOf,
  writeEntityNode,
} from './entities.js';
import { EntityEditor } from './entity-editor.js';
import { FolderChanges } from './folder-changes.js';
import { type MapOrigin, type WrittenMap, writeMap } from './map.js';
import { findLevelNodes, type LevelNodes } from './nodes.js';
import { warnOfAbsentModels, warnOfPacked } from './warnings.js';

/** One level on its way into the files at `job.path`. */
interface Writing {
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

const leftOutHelpers = ({ extras }: Scene): boolean =>
  Array.isArray(extras?.leftOut) && extras.leftOut.includes('helper');

/** The level file with the values of the extras. A new level has the scene's units for the game's. */
function openLevelFile(
  existing: Uint8Array | undefined,
  extras: LevelExtras,
  name: string,
  job: LevelJob,
): Pick<Writing, 'editor' | 'formerMap'> {
  const { levelFile, scale = 1, overbright = true } = extras;
  const former = existing && (job.options.force ? recover(() => readEntity(existing, job)) : readEntity(existing, job));
  const source = levelFile && sourceOf(levelFile, job);
  const before = source ? ownValuesOf(source, extras.level ?? name) : {};
  const editor = new EntityEditor(former ?? source ?? { assignments: [] }, name, defaultsOf('CLevel'), 1);
  const formerMap = former && textAt(editor.object, 'Map');
  if (!former && !source)
    editor.takeValues({ BaseObj: 'CLevel', Name: name, Scale: scale, Overbright: overbright }, {});
  editor.takeValues(levelFile?.values ?? before, before);
  editor.mapScale = mapScaleOf(editor.object);
  return { editor, formerMap };
}

/** Undefined for a scene without geometry, which leaves the map alone. */
async function writeLevelMap({
  scene,
  extras,
  place,
  game,
  editor,
  formerMap,
  job,
}: Writing): Promise<WrittenMap | undefined> {
  const map = withoutEntities(scene);
  if (!allNodes(map).some(({ mesh }) => mesh)) return undefined;
  const { levelFile, level } = extras;
  const origin: MapOrigin =
    levelFile?.hasMap === false
      ? 'without map'
      : leftOutHelpers(scene)
        ? 'without helpers'
        : level
          ? 'whole'
          : 'unknown';
  const own = `${place.name}.mpk`;
  let name = textAt(editor.object, 'Map') || own;
  // A level that is saved under another name shares the first one's map only as long as that is unedited.
  if (
    levelFile?.hasMap &&
    level?.toLowerCase() !== place.name.toLowerCase() &&
    formerMap?.toLowerCase() !== own.toLowerCase()
  ) {
    const trial = { ...job, report: new Reporter(), textureWishes: { wishes: [] } };
    const { bytes, replaces } = await writeMap(map, name, 'whole', game, trial);
    if (bytes && replaces) name = own;
  } else if (formerMap && levelFile && level?.toLowerCase() !== place.name.toLowerCase()) name = formerMap;
  editor.set('Map', name);
  return writeMap(map, name, origin, game, job);
}

/** A level cannot be started without a place to start at, so a plain scene that has none gets one. */
function spawnToAdd({ scene, editor, place, job }: Writing, { start }: LevelNodes): Scene['roots'] {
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
  { extras: { levelFile }, job }: Writing,
): StoredEntity[] {
  const { options, report } = job;
  const had = new Set(levelFile?.entities.map(foldPath));
  const lostLights = levelFile && !nodes.sun && !nodes.entities.some(({ shine }) => shine) && !options.force;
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

/** `own` has the level's folder as it is. `job.path` is the level file's. */
export async function writeLevel(scene: Scene, own: FileSource, game: GameFiles, job: LevelJob): Promise<WrittenFiles> {
  const { report } = job;
  const place = placeOfLevel(job.path);
  const extras = levelExtras(scene, report);
  const existingFile = await own.read(job.path);
  const writing: Writing = { scene, extras, place, game, job, ...openLevelFile(existingFile, extras, place.name, job) };
  const { editor } = writing;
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

  const used = allNodes(scene)
    .flatMap(baseNameOfNode)
    .filter((name) => name.includes('.'));
  const around = {
    templates: [...templates.fileNames, ...used],
    had: extras.levelFile?.entities ?? [],
    existing: folder.entities,
  };
  const nodes = findLevelNodes(scene, around, report);
  if (
    !extras.levelFile &&
    ![...nodes.entities, ...folder.entities].some(isSpawn) &&
    (isNewLevel || isMultiplayer(place.name))
  )
    nodes.entities.push(...findLevelNodes({ ...scene, roots: spawnToAdd(writing, nodes) }, around, report).entities);

  const existing = new Map(folder.entities.map((entity) => [foldPath(entity.file), entity]));
  const entities: OpenEntity[] = [];
  for (const node of nodes.entities)
    entities.push(await openEntity(node, { existing, templates, mapScale: editor.mapScale }, job));
  const written = new Set(entities.map((entity) => entity.existing));
  for (const { file } of entitiesToRemove(
    folder.entities.filter((entity) => !written.has(entity)),
    nodes,
    writing,
  ))
    changes.remove(file);
  await warnOfPacked(entities, extras.levelFile?.entities ?? [], job);
  if (!existingFile) await warnOfAbsentModels(scene, editor.object, game, job);

  const { sun, start = isNewLevel ? entities.find(isSpawn) : undefined } = nodes;
  const factor = intensityFactorOf([
    [sun?.shine, isNewLevel ? undefined : sunOf(editor.object)],
    ...entities.map((entity): Parameters<typeof intensityFactorOf>[0][number] => [entity.shine, storedLightOf(entity)]),
  ]);
  const renamed = renamedAmong(entities);
  for (const entity of entities) {
    changes.put(entity.file, writeEntityNode(entity, renamed, factor, job));
    if (entity.extras.file && !entity.existing) changes.copyScript(entity.extras.file, entity.file);
  }
  const map = await writeLevelMap(writing);
  if (map) changes.followMeshes(map.names, carried);
  if (start) editor.placeStart(start.world, isNewLevel);
  if (sun?.shine)
    editor.setSun(
      { ...sun.shine.light, intensity: sun.shine.light.intensity / factor },
      sun.shine.world,
      !extras.levelFile,
    );
  if (
    isMultiplayer(place.name) &&
    ![...entities, ...folder.entities.filter(({ file }) => changes.get(file))].some(isSpawn)
  )
    report.add(PAINKILLER.NO_SPAWN, `${quote(place.name)} has no spawn point.`);

  const pathOf = (file: string): string => joinPath(place.folder, file);
  for (const file of changes.removed)
    report.add(PAINKILLER.FILE_REMOVED, `${quote(file)} is removed.`, { subjects: [file] });
  const stored = new Set<object>([...(map?.stored ?? []), ...partsOfEntities(scene, nodes)]);
  return [
    { path: job.path, bytes: writeEntity(editor.document, job), stored, removes: changes.removed.map(pathOf) },
    ...changes.changed.map(({ file, bytes }) => ({ path: pathOf(file), bytes, attached: true })),
    // A map that is there already, and that the level did not name, is another level's.
    ...(map?.bytes
      ? [
          {
            path: map.path,
            bytes: map.bytes,
            attached: fileNameOf(map.path).toLowerCase() === fileNameOf(writing.formerMap ?? '').toLowerCase(),
          },
        ]
      : []),
  ];
}

function baseNameOfNode(node: SceneNode): string[] {
  const name = entityExtras(node).entity?.values?.BaseObj;
  return typeof name === 'string' ? [name] : [];
}

/** The empty nodes that have become entities are no loss, and nor is what only showed one. */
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
