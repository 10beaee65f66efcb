// The `blitz3d` option: a file through Blitz3D's commands instead of the faithful reading.

import { CORE } from '../../core/codes.js';
import { nodesUnder } from '../../core/collections.js';
import { RelicmeshError, Reporter } from '../../core/diagnostics.js';
import { stemOf } from '../../core/files/paths.js';
import { UniqueNames } from '../../core/text/names.js';
import { FX } from '../../formats/b3d/rules/brushes.js';
import type { Job, OpenFile } from '../../formats/format.js';
import type { Mesh, Scene } from '../../scene/types.js';
import { BLITZ3D } from './codes.js';
import { loadAnimMesh, loadMesh, loadSequence, type Source } from './load.js';
import { LoaderMatrix } from './loader-matrix.js';
import { LOADERS } from './loaders.js';
import { fxOf } from './materials.js';
import type { Blitz3dJob } from './options.js';
import { buildScene } from './to-scene.js';
import type { Entity, Surface } from './types.js';

function sourceOf(id: string, document: unknown, job: Blitz3dJob): Source {
  const loader = LOADERS.get(id);
  if (!loader) {
    const known = [...LOADERS.keys()].map((each) => `.${each}`).join(', ');
    throw new RelicmeshError(CORE.NOT_POSSIBLE, `Blitz3D loads ${known}, and no ${id} file.`);
  }
  const { programFolder = '', texturePaths = [], loaderMatrix, strictCounts = false, textEncoding } = job.options;
  if (loaderMatrix && loader.ignoresMatrix)
    job.report.add(BLITZ3D.COMMAND_FAILED, `LoaderMatrix does not apply to .${id}.`);
  const matrix = new LoaderMatrix(loaderMatrix ?? loader.matrix);
  return {
    loader,
    document,
    loading: { ...job, textureFolders: [programFolder, ...texturePaths], matrix, strictCounts, textEncoding },
  };
}

const sourceOfFile = ({ format, document, job }: OpenFile): Source => sourceOf(format.id, document, job);

function hidesColors(entity: Entity): boolean {
  const isHidden = ({ brush, colors }: Surface): boolean =>
    !(fxOf(brush, entity) & FX.vertexColors) && colors.some((value) => value < 255);
  return entity.surfaces.some(isHidden);
}

export async function readAsBlitz3d(formatId: string, document: unknown, job: Blitz3dJob): Promise<Scene> {
  const { blitz3d, animations = [], entityFx = 0, ticksPerSecond } = job.options;
  const root = await (blitz3d === 'mesh' ? loadMesh : loadAnimMesh)(sourceOf(formatId, document, job));
  const names = new UniqueNames();
  const clipNames = [names.take(stemOf(job.path))];
  for (const path of animations) {
    const sequence = await job.withOtherFile(path, (other) => loadSequence(root, sourceOfFile(other)));
    if (!root.animator) {
      const reason =
        blitz3d === 'mesh' ? 'what LoadMesh gave, which has no animation' : 'a model whose root has no animation';
      job.report.add(BLITZ3D.COMMAND_FAILED, `LoadAnimSeq adds nothing to ${reason}.`);
    } else if (sequence) {
      root.animator.sequences.push(sequence);
      clipNames.push(names.take(stemOf(path)));
    }
  }
  for (const entity of nodesUnder([root])) {
    entity.fx = entityFx;
    if (hidesColors(entity)) job.report.add(BLITZ3D.DATA_IGNORED, 'Vertex colours show only with EntityFX 2.');
  }
  return buildScene(root, { name: stemOf(job.path), framesPerSecond: ticksPerSecond, clipNames }, job.report);
}

/** A model that a level places with LoadMesh. What that discards never reached the player either, so it is not reported. */
export async function loadPlacedMesh(path: string, job: Job): Promise<Mesh | undefined> {
  const report = new Reporter();
  const root = await { ...job, report }.withOtherFile(path, (file) => loadMesh(sourceOfFile(file)));
  const [{ mesh }] = buildScene(root, {}, report).roots;
  job.report.addAll(report.diagnostics.filter(({ code }) => !code.startsWith('BLITZ3D_')));
  return mesh && { ...mesh, name: stemOf(path) };
}
