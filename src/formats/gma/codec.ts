import { groupBy, sumOf } from '../../core/collections.js';
import type { OutputFile } from '../../core/file-source.js';
import { extensionOf, stemOf } from '../../core/paths.js';
import type { Json } from '../../scene/types.js';
import type { Codec, Job } from '../format.js';
import { findTpl, tplOutput } from './companion.js';
import { kindOf, shapesOf } from './layout.js';
import { settleGame, variantAt } from './lz/codec.js';
import { namedModels, withNames } from './names.js';
import { readGma } from './read.js';
import { gmaToScene } from './to-scene.js';
import type { GmaDocument } from './types.js';
import { writeGma } from './write.js';

function containerFor({ path, options: { to } }: Job): 'gma' | 'gml' {
  return (to === undefined ? extensionOf(path) === '.gml' : /^\.?gml/i.test(to)) ? 'gml' : 'gma';
}

/** The same models in the container that the job asks for. */
function recontained(document: GmaDocument, job: Job, source: Job): GmaDocument {
  const container = containerFor(job);
  if ((container === 'gml') === (document.container === 'gml')) return document;
  const entries = withNames(document, source).map(({ name, model }) => ({ name, model }));
  return { container, byteOrder: document.byteOrder, entries };
}

/** The model's TPL goes along as it is. A shared one keeps its name for as long as the model does. */
async function rewrite(document: GmaDocument, job: Job, source: Job): Promise<OutputFile[]> {
  await settleGame(job, await variantAt(source));
  const model = { path: job.path, bytes: writeGma(recontained(document, job, source), job) };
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

export const gmaCodec: Codec<GmaDocument> = {
  read: readGma,
  rewrite,
  toScene: gmaToScene,
  fromScene: async (scene, job) => (await import('./from-scene.js')).gmaFromScene(scene, containerFor(job), job),
  listModels: async (document, job) => namedModels(document, job).map(({ name }) => name),
  describe,
};
