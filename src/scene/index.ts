/** Tools to walk, build, pose and measure a Scene. */

export { nodesUnder } from '../core/collections.js';
export { flattenScene, type PlacedMesh } from './bake.js';
export { cloneScene } from './clone.js';
export { createMaterial, createNode, createPrimitive, createScene, createTexture, imageFromPixels } from './create.js';
export { helperNodes } from './helper-geometry.js';
export { isMissing, pixelsOf } from './images.js';
export { type AddWeight, buildInfluences } from './influences.js';
export { withNormals } from './normals.js';
export { clipDuration, poseAt, weightsAt } from './pose.js';
export { addClipsByName } from './retarget.js';
export { summarizeScene } from './summary.js';
export {
  allImages,
  allMaterials,
  allMeshes,
  allNodes,
  allPrimitives,
  allSkins,
  texturesOf,
  worldMatrices,
} from './traverse.js';
export type * from './types.js';
export { triangleCount, vertexCount } from './vertices.js';
