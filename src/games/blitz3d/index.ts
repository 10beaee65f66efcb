/** .x, B3D and 3DS files exactly as Blitz3D loads them. */
export { Blitz3D, type Blitz3DOptions } from './blitz3d.js';
export { type EntitySceneOptions, entityToScene } from './to-scene.js';
export type * from './types.js';
