import { plural } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { createNode, createScene } from '../../../scene/create.js';
import type { Scene, SceneNode } from '../../../scene/types.js';
import { selectedNames } from '../../select.js';
import { TOTEM } from '../codes.js';
import type { DgcDocument, Resource } from '../document/types.js';
import type { DgcJob } from '../options.js';
import { ofType, openLibrary } from '../rules/library.js';
import { selectModel, topModels } from '../rules/models.js';
import { addSharedArchives } from '../rules/shared-archives.js';
import { buildLevel, levelNodes } from './level.js';
import { ModelBuilder, SharedParts } from './models.js';
import { skyPrimitives } from './props.js';

/** A model in its own space. */
function standAlone(model: Resource, models: ModelBuilder): SceneNode {
  const { names } = models.shared.library;
  const node = createNode(names.stemOf(model.id), { extras: { totemtech: { resource: names.nameOf(model.id) } } });
  models.attach(model, node);
  return node;
}

export function modelToScene(model: Resource, shared: SharedParts): Scene {
  const models = new ModelBuilder(shared);
  const root = standAlone(model, models);
  return createScene(root.name, { roots: [root], ...models.finish(true) });
}

function buildSkies({ library, materials }: SharedParts, isWanted: boolean): SceneNode[] {
  return ofType(library.own, 'WARP').flatMap((sky) => {
    const name = library.names.stemOf(sky.id);
    if (isWanted) return createNode(name, { mesh: { name, primitives: skyPrimitives(sky, materials) } });
    library.context.report.add(TOTEM.SKY_LEFT_OUT, `The archive has the sky box ${library.label(sky.id)}.`);
    return [];
  });
}

/** An archive without nodes is a store of models for others, so it shows those, all at the origin. */
function buildRoots(models: ModelBuilder): SceneNode[] {
  const { library } = models.shared;
  const nodes = levelNodes(library);
  if (nodes.length === 0) return topModels(library).map((model) => standAlone(model, models));
  const shown = new Set(nodes.map(({ resource }) => resource));
  const unplaced = topModels(library).filter(({ id }) => !shown.has(id));
  if (unplaced.length > 0) {
    const message = `No node shows ${plural(unplaced.length, 'model')}, such as ${library.label(unplaced[0].id)}.`;
    library.context.report.add(TOTEM.MODELS_UNPLACED, message, { count: unplaced.length });
  }
  return buildLevel(nodes, models);
}

export async function dgcToScene(document: DgcDocument, job: DgcJob): Promise<Scene> {
  const { surfaceSteps, sky = false } = job.options;
  const library = await openLibrary(document, job);
  const selected = [...new Set(selectedNames(job.options).map((name) => selectModel(library, name)))];
  await addSharedArchives(library, selected.length > 0 ? selected : library.own, job);
  const shared = new SharedParts(library, surfaceSteps);
  if (selected.length === 1) return modelToScene(selected[0], shared);
  const models = new ModelBuilder(shared);
  const roots =
    selected.length > 0
      ? selected.map((model) => standAlone(model, models))
      : [...buildRoots(models), ...buildSkies(shared, sky)];
  return createScene(stemOf(job.path), { roots, ...models.finish(selected.length > 0) });
}
