// The GMA and the TPL that go with a written definition. They start from those of the stage that the scene came from,
// so that the models which no node shows survive, and those that were not edited keep their bytes.
import { areEqual, getOrCreate } from '../../../../core/collections.js';
import { quote, Reporter } from '../../../../core/diagnostics.js';
import { type FoundFile, findFile, type OutputFile } from '../../../../core/files/file-source.js';
import { fileNameOf, folderOf, foldPath, joinPath } from '../../../../core/files/paths.js';
import { type TplDocument, writeTpl } from '../../../../formats/gma/document/tpl.js';
import { withEntries } from '../../../../formats/gma/document/tpl-encode.js';
import type { GmaDocument } from '../../../../formats/gma/document/types.js';
import { writeGma } from '../../../../formats/gma/document/write.js';
import { type SceneExtras, sceneExtrasOf } from '../../../../formats/gma/extras.js';
import { type BuiltGma, buildGma } from '../../../../formats/gma/from-scene/index.js';
import { findAmong, gameFolders } from '../../../../formats/gma/rules/neighbours.js';
import { namedTpl, parseTpl } from '../../../../formats/gma/rules/tpl-search.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument } from '../../../../formats/gma/stage/document/types.js';
import { namesIn } from '../../../../formats/gma/stage/document/write-shared.js';
import { createScene } from '../../../../scene/create.js';
import type { Primitive, Scene } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import type { Origin } from '../extras.js';
import type { BuiltStage } from '../from-scene/index.js';
import { applyMaterialTags } from '../from-scene/tags.js';
import { definitionIn, digitsOf, findDefinition, modelNames, modelStemOf } from '../rules/files.js';
import { type FormerMeshes, outlineOf } from '../rules/former-meshes.js';
import { gameOf, loneMirrorsOf } from '../rules/games.js';
import { type ModelFile, openModelFile } from '../to-scene/model-files.js';
import { differenceOf, primitivesOf } from './compare.js';

export interface StageFiles {
  /** By their names in the stage's folder. */
  contents: Map<string, Uint8Array>;
  stored: Set<object>;
  /** Of the GMA and the TPL that they start from. */
  baseSize: number;
}

/** The models of the stage that a scene came from, or else of the one that it replaces. */
export async function findBase(
  { number, definition }: Origin,
  replaced: StageDocument | undefined,
  job: StageJob,
): Promise<ModelFile | undefined> {
  const stem = number === undefined || number === digitsOf(job.path) ? modelStemOf(job.path) : `st${number}`;
  const folder = definition?.smb2 ? 'stage' : `st${number}`;
  const inGame = number === undefined ? [] : modelNames(`${folder}/st${number}`);
  // Among the other game's stages, the same number is another stage's.
  const isForeign = definition && replaced && gameOf(definition) !== gameOf(replaced);
  const beside = isForeign ? undefined : await findAmong(job, [folderOf(job.path)], modelNames(stem));
  const found = beside ?? (await findAmong(job, gameFolders(job), inGame));
  return openBase(found, job);
}

export function openBase(found: FoundFile | undefined, job: StageJob): Promise<ModelFile> | undefined {
  return found && found.bytes.length > 0 ? openModelFile(found, { ...job, report: new Reporter() }, false) : undefined;
}

/** Those that the extras lack are taken from the base. */
export function formerMeshesOf({ meshes }: Origin, base: ModelFile | undefined, job: StageJob): FormerMeshes {
  const found = new Map<string, Primitive | undefined>(meshes);
  return (name) =>
    getOrCreate(found, name, () => {
      const model = base?.models.get(name)?.model;
      return model && outlineOf(primitivesOf(model, job));
    });
}

const shownBy = (stage: StageDocument | undefined): string[] =>
  stage
    ? [
        ...stage.groups.flatMap(({ parts, instances = [] }) => [...parts, ...instances]),
        ...loneMirrorsOf(stage),
        ...sceneryOf(stage),
      ].map(({ name }) => name)
    : [];

/** Without the models that a definition showed and the new one does not. They would count against the game's memory. */
async function withoutRemoved(
  base: ModelFile,
  built: BuiltStage,
  origin: Origin,
  slots: number,
  job: StageJob,
): Promise<GmaDocument> {
  const beside = definitionIn((await findDefinition(base.job.path, job))?.bytes, job);
  const shown = new Set([...shownBy(origin.definition), ...shownBy(beside)]);
  const needed = new Set([...built.models.map(({ storedName }) => storedName), ...namesIn(built.stage)]);
  const isRemoved = (name: string): boolean => (base.isNaomi || shown.has(name)) && !needed.has(name);
  const { document } = base;
  if (!document.entries.some(({ name, model }) => model && isRemoved(name))) return document;
  const entries = document.entries.map((entry) => (isRemoved(entry.name) ? { name: '', model: null } : entry));
  const length = Math.max(slots, entries.findLastIndex(({ model }) => model) + 1);
  return { container: 'gma', byteOrder: document.byteOrder, entries: entries.slice(0, length) };
}

const texturesOf = ({ entries }: GmaDocument): Set<number> =>
  new Set(entries.flatMap(({ model }) => model?.layers.map(({ texture }) => texture) ?? []));

/** Textures that have fallen out of use go, but for those of the scene's own TPL, which a later edit may want back. */
function withoutUnusedTextures(
  tpl: TplDocument,
  before: GmaDocument,
  after: GmaDocument,
  { textureSlots = 0 }: SceneExtras,
): TplDocument {
  const wasUsed = texturesOf(before);
  const isUsed = texturesOf(after);
  const entries = tpl.entries.map((entry, slot) =>
    slot >= textureSlots && wasUsed.has(slot) && !isUsed.has(slot) ? undefined : entry,
  );
  return withEntries(tpl, entries.slice(0, entries.findLastIndex(Boolean) + 1));
}

/** Each model takes the name that the definition has for it, and one that was not edited is the base's own. */
function withFormerModels(
  { document, models }: BuiltGma,
  built: BuiltStage,
  base: GmaDocument | undefined,
  job: StageJob,
): GmaDocument {
  const names = new Map(built.models.map(({ node, storedName }) => [node, storedName]));
  const entries = [...document.entries];
  for (const { node, slot, model } of models) {
    const name = names.get(node) as string;
    const old = base?.entries[slot];
    const difference = old?.model && old.name === name && differenceOf(old.model, model, job);
    if (difference === 'colors') job.report.add(STAGE.COLORS_CHANGED, `${quote(node.name)} has other vertex colours.`);
    entries[slot] = old && difference === 'none' ? old : { ...entries[slot], name };
  }
  return { ...document, entries };
}

export async function buildModelFiles(
  scene: Scene,
  built: BuiltStage,
  origin: Origin,
  base: ModelFile | undefined,
  job: StageJob,
): Promise<StageFiles> {
  const kept = sceneExtrasOf(scene, job.report);
  const stem = modelStemOf(job.path);
  if (!base && built.models.length === 0) return { contents: new Map(), stored: new Set(), baseSize: 0 };
  if (!base && kept.partial && origin.definition)
    job.report.add(STAGE.MODELS_LOST, 'The stage’s own GMA was not found, so only what the scene shows is written.');
  const tplFile = await (base ? base.search.find(base.job) : namedTpl(job));
  const before = tplFile && parseTpl(tplFile, job);
  const replaced = base && (await withoutRemoved(base, built, origin, kept.slots ?? 0, job));
  const target = {
    kept,
    replaced,
    isMerge: base !== undefined,
    tpl: before,
    namedGame: gameOf(built.stage),
    adjust: applyMaterialTags,
  };
  const models = createScene(stem, { roots: built.models.map(({ node }) => node) });
  const made = await buildGma(models, 'gma', target, job);
  const merged = withFormerModels(made, built, replaced, job);
  const result = { stored: made.stored, baseSize: (base?.bytes.length ?? 0) + (tplFile?.bytes.length ?? 0) };

  // Files stay as they are unless a model was edited. NaomiLib models are never written: a GMA then takes over.
  const ownPath = joinPath(folderOf(job.path), base?.isNaomi ? `${stem}_p` : `${stem}.gma`);
  const isBaseReplaced = base && !(base.isNaomi && built.stage.smb2) && foldPath(base.job.path) === foldPath(ownPath);
  const isUnchanged =
    (base?.isNaomi || replaced === base?.document) &&
    made.models.every(({ slot }) => merged.entries[slot] === base?.document.entries[slot]);
  if (isBaseReplaced && isUnchanged && made.tpl === before) return { ...result, contents: new Map() };
  const document = base?.isNaomi ? withFormerModels(made, built, undefined, job) : merged;
  const tpl = made.tpl && base ? withoutUnusedTextures(made.tpl, base.document, document, kept) : made.tpl;
  const textures = writeTpl(tpl ?? { platform: 'gamecube', entries: [] });
  return {
    contents: new Map([
      [`${stem}.gma`, writeGma(document, job)],
      [`${stem}.tpl`, textures],
    ]),
    ...result,
  };
}

/** The files that would change, in the spelling that they have. `attached` lets them be replaced unasked. */
export async function filesBeside(
  contents: Map<string, Uint8Array>,
  attached: boolean,
  job: StageJob,
): Promise<OutputFile[]> {
  const folder = folderOf(job.path);
  const files: OutputFile[] = [];
  for (const [name, bytes] of contents) {
    const existing = await findFile(job.files, folder, name);
    if (existing && areEqual(existing.bytes, bytes)) continue;
    files.push({ path: joinPath(folder, fileNameOf(existing?.path ?? name)), bytes, attached });
  }
  return files;
}
