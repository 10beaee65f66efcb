import { isObject, ObjectIndex, topObjects } from '../../../formats/directx/document/objects.js';
import type { XDocument } from '../../../formats/directx/document/types.js';
import { createAnimator } from '../animator.js';
import { BLITZ3D } from '../codes.js';
import type { Loading, Purpose } from '../loading.js';
import { surfacesOfEntity } from '../surfaces.js';
import type { Entity } from '../types.js';
import { loadBrushes } from './brushes.js';
import { readFrames } from './frames.js';
import { readSequence } from './keys.js';
import { readMesh } from './mesh.js';

export async function loadX(document: XDocument, loading: Loading, purpose: Purpose): Promise<Entity> {
  const index = new ObjectIndex(document);
  const frames = readFrames(document, loading.matrix, loading.report);
  if (purpose !== 'keys') {
    const brushes = await loadBrushes(index, loading);
    for (const [entity, meshes] of frames.meshes) {
      entity.surfaces = surfacesOfEntity(meshes.map((mesh) => readMesh(mesh, { ...loading, index, brushes })));
    }
  }
  if (purpose !== 'mesh') frames.root.animator = createAnimator(readSequence(document, { ...loading, index, frames }));
  else if (topObjects(document).some((object) => isObject(object, 'AnimationSet'))) {
    loading.report.add(BLITZ3D.DATA_IGNORED, 'LoadMesh leaves out the animation.');
  }
  return frames.root;
}
