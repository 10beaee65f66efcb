/** The files of Super Monkey Ball and F-Zero GX as plain data: GMA and GML models, TPL textures, stages, .lz and U8 archives. */

export type { ArcDocument, ArcEntry } from './document/arc.js';
export { readArc, writeArc } from './document/arc.js';
export type { LzDocument } from './document/lz.js';
export { readLz, writeLz } from './document/lz.js';
export { readGma } from './document/read.js';
export type { TplDocument, TplEntry, XboxHeader } from './document/tpl.js';
export { readTpl, writeTpl } from './document/tpl.js';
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
} from './document/types.js';
export { writeGma } from './document/write.js';
export { readStage } from './stage/document/read.js';
export type { StageDocument, StageGroup, StageKey, StageScenery } from './stage/document/types.js';
export { writeStage } from './stage/document/write.js';
