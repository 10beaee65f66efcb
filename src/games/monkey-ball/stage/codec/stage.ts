import { areEqual, sumOf } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import type { FoundFile } from '../../../../core/files/file-source.js';
import { extensionOf, folderOf } from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import type { ModelCodec, WrittenFiles } from '../../../../formats/format.js';
import { readLz } from '../../../../formats/gma/document/lz.js';
import { LZ_EXTENSION, packLz, withoutLz, withoutLzExtension } from '../../../../formats/gma/rules/lz.js';
import { findAmong } from '../../../../formats/gma/rules/neighbours.js';
import { GMA_TPL, NAOMI_TPL } from '../../../../formats/gma/rules/tpl-search.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { byKind, sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import { readStage } from '../../../../formats/gma/stage/document/read.js';
import type { StageDocument } from '../../../../formats/gma/stage/document/types.js';
import { writeStage } from '../../../../formats/gma/stage/document/write.js';
import { repairScene } from '../../../../scene/repair/index.js';
import type { Json, Scene } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import { originOf } from '../extras.js';
import { backgroundOfStage } from '../rules/backgrounds.js';
import { definitionIn, digitsOf, modelNames, modelStemOf, naomiName } from '../rules/files.js';
import { chooseGame, GAME_TITLES, gameOf } from '../rules/games.js';
import { checkMemory } from '../rules/limits.js';
import { lacksWormholeSurfaces, specialRuleOf } from '../rules/numbers.js';
import { stageToScene } from '../to-scene/index.js';

const loadWriter = (): Promise<typeof import('./models.js')> => import('./models.js');

async function readReplaced(job: StageJob): Promise<StageDocument | undefined> {
  return definitionIn(await job.files.read(job.path + job.wrapperExtension), job);
}

/** A level editor orders records in its own way, so the file that is replaced stays if it says the same. */
async function bytesOf(stage: StageDocument, replaced: StageDocument | undefined, job: StageJob): Promise<Uint8Array> {
  const bytes = writeStage(stage, job);
  const before = replaced && recover(() => writeStage(replaced));
  const file = before && areEqual(before, bytes) && (await job.files.read(job.path + job.wrapperExtension));
  return file ? withoutLz(file, job) : bytes;
}

/** Reports what the game does otherwise under the output's number than under `from`, a number of the same game. */
function reportNumber(stage: StageDocument, from: string | undefined, job: StageJob): void {
  const game = gameOf(stage);
  const digits = digitsOf(job.path);
  const rule = specialRuleOf(digits, game);
  if (rule && rule !== specialRuleOf(from, game))
    job.report.add(STAGE.SPECIAL_NUMBER, `For stage ${Number(digits)} the game ${rule}.`);
  if (
    lacksWormholeSurfaces(digits) &&
    !lacksWormholeSurfaces(from) &&
    stage.groups.some(({ wormholes }) => wormholes?.length)
  )
    job.report.add(STAGE.SPECIAL_NUMBER, `For stage ${Number(digits)} the game draws wormholes without their surface.`);
  const before = backgroundOfStage(from, game);
  const after = backgroundOfStage(digits, game);
  if (before && after && before !== after && sceneryOf(stage).length > 0)
    job.report.add(STAGE.OTHER_BACKGROUND, `The scenery is of ${quote(before)}, and this stage gets ${quote(after)}.`);
}

/** `source` is the job that read the stage, where its own models are known to lie beside that. */
async function writeScene(scene: Scene, job: StageJob, source?: StageJob): Promise<WrittenFiles> {
  const [{ sceneToStage }, { buildModelFiles, filesBeside, findBase, formerMeshesOf, openBase }] = await Promise.all([
    import('../from-scene/index.js'),
    loadWriter(),
  ]);
  const replaced = await readReplaced(job);
  const origin = originOf(scene, job);
  const { definition, fog } = origin;
  const game = chooseGame(job.options.game, replaced, definition);
  const isPort = definition !== undefined && gameOf(definition) !== game;
  const base = await (source ? openBase(await findOwnModels(source), source) : findBase(origin, replaced, job));
  const meshes = formerMeshesOf(origin, base, job);
  const ofSameGame = replaced && gameOf(replaced) === game ? replaced : undefined;
  const built = sceneToStage(scene, { origin: definition, replaced: ofSameGame, meshes, fog }, game, job);
  if (isPort) job.report.add(STAGE.PORTED, `The stage is written for ${GAME_TITLES[game]}.`);
  reportNumber(built.stage, isPort ? undefined : origin.number, job);
  const bytes = await bytesOf(built.stage, replaced, job);
  const { contents, stored, baseSize } = await buildModelFiles(scene, built, origin, base, job);
  const had = origin.size === undefined || isPort ? 0 : origin.size + baseSize;
  const excess = recover(
    () => checkMemory(built.stage, [bytes, ...contents.values()], had),
    (error) => error,
  );
  if (excess) {
    if (!isPort || sceneryOf(built.stage).length === 0) throw excess;
    job.report.add(STAGE.SCENERY_TOO_LARGE, excess.message);
    return writeScene(scene, { ...job, options: { ...job.options, scenery: false } }, source);
  }
  const main = { path: job.path, bytes, stored: new Set([...stored, ...built.nodes]) };
  // Another stage's models take the place of all that the GMA had, which the user has to ask for.
  const isOwn = !isPort && (origin.number === undefined || origin.number === digitsOf(job.path));
  return [main, ...(await filesBeside(contents, replaced !== undefined && isOwn, job))];
}

const findOwnModels = (job: StageJob): Promise<FoundFile | undefined> =>
  findAmong(job, [folderOf(job.path)], modelNames(modelStemOf(job.path)));

/** The stage's models and textures as they are, under the names that they need beside the output. */
async function modelFilesOf(source: StageJob, stem: string): Promise<Map<string, Uint8Array>> {
  const found = await findOwnModels(source);
  if (!found) {
    source.report.add(STAGE.FILE_ABSENT, `${quote(`${modelStemOf(source.path)}.gma`)} was not found.`);
    return new Map();
  }
  const path = withoutLzExtension(found.path);
  const isNaomi = extensionOf(path) !== '.gma';
  const tpl = await (isNaomi ? NAOMI_TPL : GMA_TPL).find({ ...source, path, wrapperExtension: '' });
  const models = isNaomi || path === found.path ? found.bytes : readLz(found.bytes, source).content;
  const contents = new Map([[isNaomi ? naomiName(stem) : `${stem}.gma`, models]]);
  if (tpl) contents.set(isNaomi ? stem + LZ_EXTENSION : `${stem}.tpl`, isNaomi ? packLz(tpl.bytes, source) : tpl.bytes);
  return contents;
}

async function rewrite(stage: StageDocument, job: StageJob, source: StageJob): Promise<WrittenFiles> {
  const replaced = await readReplaced(job);
  const throughScene = async (from?: StageJob): Promise<WrittenFiles> => {
    const scene = await stageToScene(stage, source);
    repairScene(scene, job.report);
    return writeScene(scene, job, from);
  };
  // A port needs new models: those of the background, and of instances.
  if (chooseGame(job.options.game, replaced, stage) !== gameOf(stage)) return throughScene(source);
  const stem = modelStemOf(job.path);
  const contents = await modelFilesOf(source, stem);
  // The game prefers a GMA to NaomiLib models, so they have to go into the one that is there.
  if (contents.has(naomiName(stem)) && (await findAmong(job, [folderOf(job.path)], [`${stem}.gma`])))
    return throughScene();
  reportNumber(stage, digitsOf(source.path), job);
  const others = await (await loadWriter()).filesBeside(contents, false, job);
  return [{ path: job.path, bytes: await bytesOf(stage, replaced, job) }, ...others];
}

async function describe(stage: StageDocument, { path }: StageJob): Promise<Record<string, Json>> {
  const { groups } = stage;
  return {
    game: gameOf(stage),
    loop: [stage.firstSecond, stage.lastSecond],
    background: backgroundOfStage(digitsOf(path), gameOf(stage)) ?? null,
    groups: groups.length,
    starts: stage.starts.length,
    ...byKind((kind) => sumOf(groups, (group) => group[kind].length)),
    ...(stage.smb2 &&
      Object.fromEntries(
        (['switches', 'wormholes', 'instances'] as const).map((kind) => [
          kind,
          sumOf(groups, (group) => group[kind]?.length ?? 0),
        ]),
      )),
    collisionTriangles: sumOf(groups, ({ triangles }) => triangles.length),
    scenery: sceneryOf(stage).length,
  };
}

export const stageCodec: ModelCodec<StageDocument> = {
  read: readStage,
  rewrite,
  toScene: stageToScene,
  fromScene: (scene, job) => writeScene(scene, job),
  describe,
  check: async (stage, job) => (await import('./check.js')).checkStage(stage, job),
};
