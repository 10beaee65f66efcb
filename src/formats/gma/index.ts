/** The files of Super Monkey Ball and F-Zero GX as plain data: GMA and GML models, TPL textures, .lz and U8 archives. */
export { readArc } from './arc/read.js';
export type { ArcDocument, ArcEntry } from './arc/types.js';
export { writeArc } from './arc/write.js';
export { readLz } from './lz/read.js';
export type { LzDocument } from './lz/types.js';
export { writeLz } from './lz/write.js';
export { readGma } from './read.js';
export { readTpl } from './tpl/read.js';
export type { TplDocument, TplEntry, XboxHeader } from './tpl/types.js';
export { writeTpl } from './tpl/write.js';
export type {
  GmaDisplayList,
  GmaDocument,
  GmaEntry,
  GmaLayer,
  GmaModel,
  GmaNameTable,
  GmaPool,
  GmaShape,
  GmaShapeStyle,
  GmaVertices,
  GmaWeight,
} from './types.js';
export { writeGma } from './write.js';
