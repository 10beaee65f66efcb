import { groupBy, sumOf } from '../../core/collections.js';
import { extensionOf, stemOf } from '../../core/files/paths.js';
import { repairScene } from '../../scene/repair/index.js';
import type { Json, Scene } from '../../scene/types.js';
import type { ModelCodec, WrittenFiles } from '../format.js';
import { kindOf, shapesOf } from './document/layout.js';
import { readGma } from './document/read.js';
import type { GmaDocument } from './document/types.js';
import { writeGma } from './document/write.js';
import { sceneExtrasOf } from './extras.js';
import type { GmaJob } from './options.js';
import { withFzeroPools } from './rules/fzero-pools.js';
import { fileForGame, variantAt, withGame } from './rules/lz.js';
import { namedModels, withNames } from './rules/names.js';
import { readReplaced, reportRemoved } from './rules/replaced.js';
import { findTpl, tplOutput, unlessDamaged } from './rules/tpl-search.js';
import { gmaToScene } from './to-scene/index.js';

function containerFor({ path, options: { to } }: GmaJob): 'gma' | 'gml' {
  return (to === undefined ? extensionOf(path) === '.gml' : /^\.?gml/i.test(to)) ? 'gml' : 'gma';
}

/** The same models in the container that the job asks for. */
function recontained(document: GmaDocument, job: GmaJob, source: GmaJob): GmaDocument {
  const container = containerFor(job);
  if ((container === 'gml') === (document.container === 'gml')) return document;
  const entries = withNames(document, source).map(({ name, model }) => ({ name, model }));
  return { container, byteOrder: document.byteOrder, entries };
}

async function fromScene(scene: Scene, job: GmaJob): Promise<WrittenFiles> {
  return (await import('./from-scene/index.js')).sceneToGma(scene, containerFor(job), job);
}

function selectionOf(scene: Scene): string[] | undefined {
  const { partial, models } = sceneExtrasOf(scene);
  return partial ? models?.map(({ name }) => name) : undefined;
}

async function reportReplaced(document: GmaDocument, job: GmaJob, source: GmaJob): Promise<void> {
  const replaced = await readReplaced(job, false);
  const names = new Set(withNames(document, source).map(({ name }) => name));
  reportRemoved(replaced ? namedModels(replaced, job).filter(({ entry }) => !names.has(entry.name)) : [], job);
}

/** The model's TPL goes along as it is. A shared one keeps its name for as long as the model does. */
async function rewrite(document: GmaDocument, given: GmaJob, source: GmaJob): Promise<WrittenFiles> {
  const { game } = given.options;
  if (game === 'smb1' && document.entries.some(({ model }) => model && kindOf(model) === 'skin')) {
    const scene = await gmaToScene(document, source);
    repairScene(scene, given.report);
    return fromScene(scene, given);
  }
  const job = await withGame(given, await variantAt(source));
  const fitted = recontained(game === 'fzero' ? withFzeroPools(document, job.report) : document, job, source);
  const model = fileForGame(job, writeGma(fitted, job));
  await reportReplaced(document, job, source);
  const tpl = await unlessDamaged(source, () => findTpl(source));
  if (!tpl) return [model];
  const keepsName = job.options.tpl === undefined && stemOf(job.path) === stemOf(source.path);
  return [model, ...(await tplOutput(job, keepsName ? tpl.stem : stemOf(job.path), tpl.bytes, tpl.variant))];
}

async function describe(document: GmaDocument): Promise<Record<string, Json>> {
  const { container, byteOrder, entries } = document;
  const models = entries.flatMap(({ model }) => model ?? []);
  return {
    container,
    byteOrder,
    slots: entries.length,
    emptySlots: entries.length - models.length,
    kinds: Object.fromEntries([...groupBy(models, kindOf)].map(([kind, { length }]) => [kind, length])),
    shapes: sumOf(models, (model) => shapesOf(model).length),
  };
}

export const gmaCodec: ModelCodec<GmaDocument> = {
  read: readGma,
  rewrite,
  toScene: gmaToScene,
  fromScene,
  selectionOf,
  listModels: async (document, job) => namedModels(document, job).map(({ name }) => name),
  describe,
};
