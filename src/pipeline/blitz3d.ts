// The `blitz3d` option: a .x file through Blitz3D's commands instead of the faithful reading.

import { BLITZ3D } from '../blitz3d/codes.js';
import { type Loading, loadAnimMesh, loadMesh, loadSequence } from '../blitz3d/load.js';
import { LoaderMatrix } from '../blitz3d/loader-matrix.js';
import { buildScene, FX } from '../blitz3d/to-scene.js';
import { nodesUnder } from '../core/collections.js';
import { RelicmeshError } from '../core/diagnostics.js';
import { UniqueNames } from '../core/names.js';
import { stemOf } from '../core/paths.js';
import { isObject, topObjects } from '../formats/directx/document/objects.js';
import type { XDocument } from '../formats/directx/document/types.js';
import type { Scene } from '../scene/types.js';
import { PIPELINE } from './codes.js';
import { type OpenFile, withOtherFile } from './open.js';

function forBlitz3d({ format, document, job }: OpenFile): [XDocument, Loading] {
  if (!format.options?.blitz3d)
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `Blitz3D's reading is for .x, not for ${format.title}.`);
  const { programFolder = '', texturePaths = [], loaderMatrix, strictCounts = false } = job.options;
  const textureFolders = [programFolder, ...texturePaths];
  return [document as XDocument, { ...job, textureFolders, matrix: new LoaderMatrix(loaderMatrix), strictCounts }];
}

export async function readAsBlitz3d(file: OpenFile): Promise<Scene> {
  const { job } = file;
  const { blitz3d, animations = [], entityFx = 0, ticksPerSecond } = job.options;
  const [document, loading] = forBlitz3d(file);
  const root = await (blitz3d === 'mesh' ? loadMesh : loadAnimMesh)(document, loading);
  for (const path of animations) {
    const sequence = await withOtherFile(job, path, async (other) => loadSequence(root, ...forBlitz3d(other)));
    if (root.animator) root.animator.sequences.push(sequence);
    else job.report.add(BLITZ3D.COMMAND_FAILED, 'LoadAnimSeq adds nothing to what LoadMesh gave; use --blitz3d anim.');
  }
  if (!root.animator && topObjects(document).some((object) => isObject(object, 'AnimationSet'))) {
    job.report.add(BLITZ3D.DATA_IGNORED, 'LoadMesh leaves out the animation.');
  }
  for (const entity of nodesUnder([root])) {
    entity.fx = entityFx;
    const hidesColors =
      !(entityFx & FX.vertexColors) && entity.surfaces.some(({ colors }) => colors.some((value) => value < 255));
    if (hidesColors) job.report.add(BLITZ3D.DATA_IGNORED, 'Vertex colours show only with --entity-fx 2.');
  }
  const names = new UniqueNames();
  const clipNames = [job.path, ...animations].map((path) => names.take(stemOf(path)));
  return buildScene(root, { name: stemOf(job.path), framesPerSecond: ticksPerSecond, clipNames });
}
