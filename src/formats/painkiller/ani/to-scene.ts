import { stemOf } from '../../../core/paths.js';
import { createScene } from '../../../scene/create.js';
import { createFrameNodes } from '../../../scene/shear.js';
import type { Scene } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { readNeighbour } from '../game/neighbours.js';
import { readPkmdl } from '../pkmdl/read.js';
import { modelToScene } from '../pkmdl/to-scene.js';
import { clipNameOf, findModelFile } from './files.js';
import { bindClips, bonesWithShearedKeys, keysOf } from './to-clips.js';
import type { AniDocument } from './types.js';

/** The model beside the clip, with this clip alone. Without one, a node for each track, for use with `animations`. */
export async function aniToScene(document: AniDocument, job: Job): Promise<Scene> {
  const path = await findModelFile(job);
  const clip = keysOf(clipNameOf(job.path, path), document);
  const model = path && (await readNeighbour(job, path, (bytes) => readPkmdl(bytes, job)));
  if (path && model) return modelToScene(model, [clip], { ...job, path });
  const sheared = bonesWithShearedKeys([clip]);
  const frames = clip.tracks.map(({ bone, matrices }) => createFrameNodes(bone, matrices[0], sheared.has(bone)));
  const clips = bindClips([clip], frames, job.report);
  return createScene(stemOf(job.path), { roots: frames.map(({ outer }) => outer), clips });
}
