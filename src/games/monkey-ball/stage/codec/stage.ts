import { areEqual, sumOf } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import { extensionOf, folderOf } from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import type { ModelCodec, WrittenFiles } from '../../../../formats/format.js';
import { readLz } from '../../../../formats/gma/document/lz.js';
import { looksLikeLz } from '../../../../formats/gma/document/sniff.js';
import { LZ_EXTENSION, packLz, withoutLzExtension } from '../../../../formats/gma/rules/lz.js';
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
import { checkCounts, checkMemory } from '../rules/limits.js';
import { specialRuleOf } from '../rules/numbers.js';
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
  if (!file) return bytes;
  return looksLikeLz(file) ? readLz(file, { limits: job.limits }).content : file;
}

/** Reports what the game does otherwise under the output's number than under `from`. */
function reportNumber(stage: StageDocument, from: string | undefined, job: StageJob): void {
  const rule = specialRuleOf(digitsOf(job.path));
  if (rule && rule !== specialRuleOf(from))
    job.report.add(STAGE.SPECIAL_NUMBER, `For stage ${Number(digitsOf(job.path))} the game ${rule}.`);
  const before = backgroundOfStage(from);
  const after = backgroundOfStage(digitsOf(job.path));
  if (before && after && before !== after && sceneryOf(stage).length > 0)
    job.report.add(STAGE.OTHER_BACKGROUND, `The scenery is of ${quote(before)}, and this stage gets ${quote(after)}.`);
}

async function fromScene(scene: Scene, job: StageJob): Promise<WrittenFiles> {
  const [{ sceneToStage }, { buildModelFiles, filesBeside, findBase, formerMeshesOf }] = await Promise.all([
    import('../from-scene/index.js'),
    loadWriter(),
  ]);
  const replaced = await readReplaced(job);
  const origin = originOf(scene, job);
  const base = await findBase(origin, job);
  const meshes = formerMeshesOf(origin, base, job);
  const built = sceneToStage(scene, { origin: origin.definition, replaced, meshes }, job);
  reportNumber(built.stage, origin.number, job);
  const bytes = await bytesOf(built.stage, replaced, job);
  const { contents, stored, baseSize } = await buildModelFiles(scene, built, origin, base, job);
  checkMemory([bytes, ...contents.values()], origin.size === undefined ? 0 : origin.size + baseSize);
  const main = { path: job.path, bytes, stored: new Set([...stored, ...built.nodes]) };
  // Another stage's models take the place of all that the GMA had, which the user has to ask for.
  const isOwn = origin.number === undefined || origin.number === digitsOf(job.path);
  return [main, ...(await filesBeside(contents, replaced !== undefined && isOwn, job))];
}

/** The stage's models and textures as they are, under the names that they need beside the output. */
async function modelFilesOf(source: StageJob, stem: string): Promise<Map<string, Uint8Array>> {
  const found = await findAmong(source, [folderOf(source.path)], modelNames(modelStemOf(source.path)));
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
  const stem = modelStemOf(job.path);
  const contents = await modelFilesOf(source, stem);
  const rival = contents.has(naomiName(stem)) && (await findAmong(job, [folderOf(job.path)], [`${stem}.gma`]));
  // The game prefers a GMA to NaomiLib models, so they have to go into the one that is there.
  if (rival) {
    const scene = await stageToScene(stage, source);
    repairScene(scene, job.report);
    return fromScene(scene, job);
  }
  const replaced = await readReplaced(job);
  reportNumber(stage, digitsOf(source.path), job);
  const others = await (await loadWriter()).filesBeside(contents, false, job);
  return [{ path: job.path, bytes: await bytesOf(stage, replaced, job) }, ...others];
}

async function describe(stage: StageDocument, { path }: StageJob): Promise<Record<string, Json>> {
  const { groups } = stage;
  return {
    loop: [stage.firstSecond, stage.lastSecond],
    background: backgroundOfStage(digitsOf(path)) ?? null,
    groups: groups.length,
    starts: stage.starts.length,
    ...byKind((kind) => sumOf(groups, (group) => group[kind].length)),
    collisionTriangles: sumOf(groups, ({ triangles }) => triangles.length),
    scenery: sceneryOf(stage).length,
  };
}

export const stageCodec: ModelCodec<StageDocument> = {
  read: readStage,
  rewrite,
  toScene: stageToScene,
  fromScene,
  describe,
  check: async (stage) => checkCounts(stage),
};
