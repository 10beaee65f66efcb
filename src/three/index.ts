/** Every format as three.js objects. It needs the `three` package. */
export { RelicmeshLoader, type RelicmeshResult } from './loader.js';
export { sceneToThree, type ThreeModel } from './scene-to-three.js';
