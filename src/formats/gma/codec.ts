import { groupBy, sumOf } from '../../core/collections.js';
import { extensionOf, stemOf } from '../../core/paths.js';
import type { Json } from '../../scene/types.js';
import type { ModelCodec, WrittenFiles } from '../format.js';
import { kindOf, shapesOf } from './document/layout.js';
import { readGma } from './document/read.js';
import type { GmaDocument } from './document/types.js';
import { writeGma } from './document/write.js';
import { fileForGame, variantAt, withGame } from './game/lz.js';
import { namedModels, withNames } from './game/names.js';
import { findTpl, tplOutput } from './game/tpl-search.js';
import type { GmaJob } from './options.js';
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

/** The model's TPL goes along as it is. A shared one keeps its name for as long as the model does. */
async function rewrite(document: GmaDocument, given: GmaJob, source: GmaJob): Promise<WrittenFiles> {
  const job = await withGame(given, await variantAt(source));
  const model = fileForGame(job, writeGma(recontained(document, job, source), job));
  const tpl = await findTpl(source);
  if (!tpl) return [model];
  const keepsName = job.options.tpl === undefined && stemOf(job.path) === stemOf(source.path);
  return [model, ...(await tplOutput(job, keepsName ? tpl.stem : stemOf(job.path), tpl.bytes, tpl.variant))];
}

async function describe({ container, byteOrder, entries }: GmaDocument): Promise<Record<string, Json>> {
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
  fromScene: async (scene, job) => (await import('./from-scene/index.js')).sceneToGma(scene, containerFor(job), job),
  listModels: async (document, job) => namedModels(document, job).map(({ name }) => name),
  describe,
};
