/** Tools to walk, build, pose and measure a Scene. */

export { nodesUnder } from '../core/collections.js';
export { clipDuration, poseAt, weightsAt } from './animation/pose.js';
export { addClipsByName } from './animation/retarget.js';
export { cloneScene } from './clone.js';
export { createMaterial, createNode, createPrimitive, createScene, createTexture, imageFromPixels } from './create.js';
export { flattenScene, type PlacedMesh } from './geometry/bake.js';
export { helperNodes } from './geometry/helper-geometry.js';
export { type AddWeight, buildInfluences } from './geometry/influences.js';
export { withNormals } from './geometry/normals.js';
export { triangleCount, vertexCount } from './geometry/vertices.js';
export { isMissing, pixelsOf } from './materials/images.js';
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
